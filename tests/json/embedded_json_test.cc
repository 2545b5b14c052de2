#include "json/embedded_json.h"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

namespace usher {
namespace {

TEST(ParseEmbeddedJson, ReportsLineAndColumnOfSyntaxError) {
  const std::pair<std::string, std::string> cases[] = {
      {"{\n  \"a\": 1\n  \"b\": 2\n}", "line 3, column 3: expected a comma or }"},
      {"{\"a\": 1,\r\n}", "line 2, column 1: expected a key in double quotes"},
      {R"(["é" 1])", "line 1, column 6: expected a comma or ]"},
      {R"({"a" 1})", "line 1, column 6: expected a colon"},
      {"[[], {},]", "line 1, column 9: expected a value"},
      {"[1e999 2]", "line 1, column 8: expected a comma or ]"},
      {"[01]", "line 1, column 3: expected a comma or ]"},
      {"[1.]", "line 1, column 4: expected a digit"},
      {"{} x", "line 1, column 4: expected the end of the input"},
      {"{\"a\": \"b\n}", "line 1, column 9: expected a closing quote"},
      {R"("\x")", "line 1, column 3: expected one of"},
      {R"("\u12g4")", "line 1, column 6: expected a hexadecimal digit"},
      {"\n[True]", "line 2, column 2: expected a value"},
      {"[", "line 1, column 2: expected a value"},
      {"", "the input is empty"},
  };
  for (const auto& [json, expected_error] : cases) {
    const Result<Document> document = ParseEmbeddedJson(json);
    ASSERT_FALSE(document.has_value()) << json;
    EXPECT_THAT(document.error(), testing::StartsWith("not valid JSON: " + expected_error)) << json;
  }
}

// The leading overflow makes the syntax validator decide every input.
TEST(ParseEmbeddedJson, AcceptsSameGrammarAsDocumentParse) {
  constexpr std::string_view kValid = R"({"a":[1.5,-0,true,null,{}],"b\n\u00e9":[[],"c",2e+1]})";
  constexpr std::string_view kAlphabet = "{}[]\",:\\ \n-+.0u";
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must be repeatable.
  for (int i = 0; i < 5000; ++i) {
    std::string json(kValid);
    json.replace(random() % json.size(), random() % 3, random() % 2, kAlphabet[random() % kAlphabet.size()]);
    const Result<Document> document = ParseEmbeddedJson("[1e999," + json + "]");
    ASSERT_EQ(document.has_value(), Document::Parse("[1," + json + "]").has_value()) << json;
    ASSERT_TRUE(document || document.error().contains("column")) << json;
  }
}

TEST(ParseEmbeddedJson, PreservesNumbersThatOverflowDouble) {
  const std::string json = R"({"a":[1,"1e999",-2E+400],"b":-1,"c":)" + std::string(400, '9') + "}";
  const Document document = ValueOrThrow(ParseEmbeddedJson(json));
  EXPECT_EQ(document.GetRoot()["b"].AsInteger(), -1);
  EXPECT_TRUE(std::isinf(*document.GetRoot()["c"].AsNumber()));
  EXPECT_EQ(document.GetRoot()["a"].ToJson(), R"([1,"1e999",-1e999])");
  EXPECT_EQ(SerializeEmbeddedJson(document.GetRoot(), json), json);
}

}  // namespace
}  // namespace usher
