#include "model/apimachinery/selector.h"

#include <gtest/gtest.h>

#include "json/document.h"

namespace usher {
namespace {

using Op = Requirement::Operator;

TEST(Selector, ParsesEveryOperator) {
  const struct {
    std::string text;
    std::vector<Requirement> expected;
  } cases[] = {
      {" \t\r\n", {}},
      {"a", {{"a", Op::kExists}}},
      {"! a", {{"a", Op::kDoesNotExist}}},
      {"example.com/a == b", {{"example.com/a", Op::kIn, {"b"}}}},
      {"a!=b", {{"a", Op::kNotIn, {"b"}}}},
      {"a=", {{"a", Op::kIn, {""}}}},
      {"a=,!b", {{"a", Op::kIn, {""}}, {"b", Op::kDoesNotExist}}},
      {"a in(x)", {{"a", Op::kIn, {"x"}}}},
      {"a notin ( x , y )", {{"a", Op::kNotIn, {"x", "y"}}}},
      {"a in ()", {{"a", Op::kIn, {""}}}},
      {"a in (x,)", {{"a", Op::kIn, {"x", ""}}}},
      {"a in (,x)", {{"a", Op::kIn, {"", "x"}}}},
      {"a in (x,,y)", {{"a", Op::kIn, {"x", "", "y"}}}},
      {"a in (x,,,)", {{"a", Op::kIn, {"x", "", ""}}}},
      {"in in (in)", {{"in", Op::kIn, {"in"}}}},
      {"a=notin", {{"a", Op::kIn, {"notin"}}}},
      {"a>07,a<9223372036854775807",
       {{"a", Op::kGreaterThan, {"07"}}, {"a", Op::kLessThan, {"9223372036854775807"}}}},
  };
  for (const auto& [text, expected] : cases) {
    const Result<Selector> parsed = Selector::Parse(text);
    ASSERT_TRUE(parsed.has_value()) << text << ": " << parsed.error();
    EXPECT_EQ(parsed->GetRequirements(), expected) << text;
  }
}

TEST(Selector, ReportsExpectedTokenOnSyntaxError) {
  const std::pair<std::string, std::string> cases[] = {
      {"a=b,", "expected a label key, found the end"},
      {",a", R"(expected a label key, found ",")"},
      {"a=b c=d", R"(expected a comma or the end, found "c")"},
      {"!a=b", R"(expected a comma or the end, found "=")"},
      {"a===b", R"(expected a label value, found "=")"},
      {"a in x", R"(expected values in parentheses, found "x")"},
      {"a in (x", "expected a comma or a closing parenthesis, found the end"},
      {"a in (x,,)", "expected a label value, found \")\""},
      {"a IN (x)", "expected =, ==, !=, in, notin"},
      {R"(a="x")", R"(value "\"x\"" must be)"},
      {"a/b/c", R"(key "a/b/c" must be)"},
      {"a>", "expected a non-negative integer"},
      {"a>=3", "expected a non-negative integer"},
      {"a>-1", "expected a non-negative integer"},
      {"a>+1", "expected a non-negative integer"},
      {"a>1.5", "expected a non-negative integer"},
      {"a<9223372036854775808", "expected a non-negative integer"},
  };
  for (const auto& [text, expected] : cases) {
    const Result<Selector> parsed = Selector::Parse(text);
    ASSERT_FALSE(parsed.has_value()) << text;
    EXPECT_TRUE(parsed.error().starts_with(expected)) << text << ": " << parsed.error();
  }
}

TEST(Selector, FromJsonReturnsErrorWhenValueIsNotString) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"matchLabels":{"a":true}})", "a: true must be a string; quote it"},
      {R"({"matchExpressions":[{"key":"a","operator":"In","values":[1]}]})", "1 must be a string; quote it"},
  };
  for (const auto& [text, expected_error] : cases) {
    EXPECT_EQ(Selector::FromJson(ValueOrThrow(Document::Parse(text)).GetRoot()).error_or(""), expected_error);
  }
}

TEST(Selector, MatchesComparisonsOnlyOnIntegerLabels) {
  const Selector selector = ValueOrThrow(Selector::Parse("a>6,a<8"));
  const auto matches = [&](const char* value) {
    return selector.Matches(Labels(std::vector<Labels::Entry>{{"a", value}}));
  };
  EXPECT_TRUE(matches("7"));
  EXPECT_TRUE(matches("007"));
  for (const char* value : {"6", "8", "7.0", "seven", ""}) EXPECT_FALSE(matches(value)) << value;
  EXPECT_FALSE(selector.Matches(Labels()));
}

}  // namespace
}  // namespace usher
