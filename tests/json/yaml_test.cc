#include "json/yaml.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace usher {
namespace {

// Returns `documents` as space-separated JSON, or the error message.
std::string FormatResult(const Result<std::vector<Document>>& documents) {
  if (!documents) return documents.error();
  std::vector<std::string> texts;
  for (const Document& document : *documents) texts.push_back(document.GetRoot().ToJson());
  return JoinStrings(texts, " ");
}

TEST(ParseYaml, DecodesLikeKubectl) {
  const std::pair<const char*, const char*> cases[] = {
      {"[yes, Off, ~, 'yes', 010, 09, 0x1F, 1_000, 1.0, 1:30]",
       R"([true,false,null,"yes",8,9,31,1000,1,"1:30"])"},
      {"[!!int '1', !!str 2, !custom 3]", R"([1,"2","3"])"},
      {"{<<: [{a: 1}, {a: 2, b: 3}]}", R"({"a":1,"b":3})"},
      {"{on: 1, 2: b}", R"({"true":1,"2":"b"})"},
      {"{a: 1, a: 2}", R"({"a":2})"},
      {"- &x {a: 1}\n- {a: 0, <<: *x}\n- {<<: *x, a: 2}", R"([{"a":1},{"a":1},{"a":2}])"},
      {"\xEF\xBB\xBF# note\r\n---\r\n---\r\na: 1\r\n---\r\nb: |\r\n  text\r\n", R"({"a":1} {"b":"text\n"})"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(FormatResult(ParseYaml(text)), expected) << text;
}

TEST(ParseYaml, ReportsLineOfSyntaxError) {
  EXPECT_THAT(FormatResult(ParseYaml("a: 1\nb: *missing\n")), testing::HasSubstr("line 2"));
  EXPECT_THAT(FormatResult(ParseYaml("a: 1\nb: 2\n\tc: 3\n")), testing::HasSubstr("line 3"));
}

TEST(ParseYaml, RejectsExcessiveAliasExpansionAndDepth) {
  std::string alias_bomb = "l0: &l0 [a, a]\n";
  for (int level = 1; level < 40; ++level) {
    const std::string name = "l" + std::to_string(level);
    const std::string previous_alias = "*l" + std::to_string(level - 1);
    alias_bomb += JoinStrings(
        std::vector<std::string>{name, ": &", name, " [", previous_alias, ", ", previous_alias, "]\n"}, "");
  }
  EXPECT_THAT(FormatResult(ParseYaml(alias_bomb)), testing::HasSubstr("alias"));
  EXPECT_THAT(FormatResult(
                  ParseYaml(std::string(kMaxYamlDepth + 1, '[') + "a" + std::string(kMaxYamlDepth + 1, ']'))),
              testing::HasSubstr("deep"));
}

TEST(ParseYamlWithLines, FindsLineOfPathOrNearestAncestor) {
  const auto documents =
      ValueOrThrow(ParseYamlWithLines("a:\n  - b: 1\n  - c.d: 2\n    e: 3\n", /*first_line=*/10));
  const SourceLines& lines = documents.at(0).lines;
  EXPECT_EQ(lines.FindLine(FieldPath("a[1].e")), 13);
  EXPECT_EQ(lines.FindLine(FieldPath("a[1][c.d]")), 12);
  EXPECT_EQ(lines.FindLine(FieldPath("a[0].missing")), 11);
}

TEST(ParseYamlWithLines, RejectsSyntaxThatOnlyKubectlRejects) {
  for (const char* text : {"%YAML 1.1\n---\na: 1\n", "--- {a: 1}\n"}) {
    EXPECT_EQ(FormatResult(ParseYaml(text)), R"({"a":1})");
    EXPECT_THAT(ParseYamlWithLines(text).error_or(""), testing::HasSubstr("kubectl")) << text;
  }
}

}  // namespace
}  // namespace usher
