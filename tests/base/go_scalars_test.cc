#include "base/go_scalars.h"

#include <cmath>

#include <gtest/gtest.h>

namespace usher {
namespace {

TEST(ParseFloat, AcceptsGoSyntax) {
  const std::pair<const char*, double> cases[] = {
      {"1.5", 1.5},     {"+.5", 0.5},           {"-2.", -2},
      {"1E3", 1000},    {"1_000.2_5", 1000.25}, {"0x1.8p1", 3},
      {"0X_fP0", 15},   {"1e-999", 0},          {"-Infinity", -INFINITY},
      {"inf", INFINITY}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(ParseFloat(text), expected) << text;
  EXPECT_TRUE(std::isnan(ParseFloat("NaN").value_or(0)));
}

TEST(ParseFloat, RejectsInvalidText) {
  for (const char* text : {"", ".", " 1", "1 ", "1e", "1,5", "--1", "0x10", "_1", "1_", "1__0", "1_.5",
                           "1e999", "+nan", "nan(1)", "infinit"}) {
    EXPECT_EQ(ParseFloat(text), std::nullopt) << text;
  }
}

TEST(ParseBool, AcceptsOnlyGoSyntax) {
  EXPECT_EQ(ParseBool("T"), true);
  EXPECT_EQ(ParseBool("False"), false);
  for (const char* text : {"", "yes", "tRUE", "2"}) EXPECT_EQ(ParseBool(text), std::nullopt) << text;
}

}  // namespace
}  // namespace usher
