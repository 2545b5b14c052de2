#include "model/apimachinery/decode.h"

#include <gmock/gmock.h>

namespace usher {
namespace {

constexpr Rule kSyntaxRule{"syntax", Severity::kDeny, ""};

TEST(DecodeJson, MatchesGoSemantics) {
  const Schema schema =
      Schema::MakeStruct({{"policy", Schema::MakeString()}, {"count", Schema::MakeInt32()}});
  const struct {
    const char* text;
    const char* expected_json;  // Null if the input is malformed.
    const char* expected_finding;
  } cases[] = {
      {R"({"POLICY":"a","policy":"b"})", R"({"policy":"b"})", ""},
      {R"({"policy":"a","policy":null})", R"({"policy":"a"})", ""},
      {"null", "null", ""},
      {R"({"polcy":"a"})", "{}", R"(did you mean "policy")"},
      {R"({"policy":1,"policy":"b"})", nullptr, "spec.policy"},
      {R"({"count":2147483648})", nullptr, "spec.count"},
      {R"({"count":1.0})", nullptr, "spec.count"},
      {"{} x", nullptr, "JSON"},
      {"", nullptr, "empty"},
  };
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.text);
    Findings findings;
    const DecodeResult decoded = DecodeJson(
        test_case.text, schema, {.malformed_rule = &kSyntaxRule, .unknown_field_rule = &kSyntaxRule},
        FieldPath("spec"), findings);
    EXPECT_EQ(decoded.is_malformed, test_case.expected_json == nullptr);
    if (test_case.expected_json != nullptr) {
      EXPECT_EQ(decoded.GetValue().ToJson(), test_case.expected_json);
    }
    ASSERT_EQ(findings.GetAll().empty(), *test_case.expected_finding == '\0');
    for (const Finding& finding : findings.GetAll())
      EXPECT_THAT(finding.ToString(), testing::HasSubstr(test_case.expected_finding));
  }
}

}  // namespace
}  // namespace usher
