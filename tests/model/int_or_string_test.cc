#include "model/apimachinery/int_or_string.h"

#include <gtest/gtest.h>

#include "json/document.h"

namespace usher {
namespace {

TEST(ParseIntOrPercent, AcceptsOnlyInt32OrIntegerPercentage) {
  const auto parse = [](const char* text) {
    return ParseIntOrPercent(ValueOrThrow(Document::Parse(text)).GetRoot());
  };
  EXPECT_EQ(parse("-7"), -7);
  EXPECT_EQ(parse(R"("-5%")"), -5);
  for (const char* text : {R"("5")", R"("1.5%")", R"("%")", R"("5 %")", "2147483648", "1.5", "null"}) {
    EXPECT_EQ(parse(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace usher
