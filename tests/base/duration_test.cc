#include "base/duration.h"

#include <gtest/gtest.h>

namespace usher {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

TEST(ParseDuration, AcceptsGoSyntax) {
  const std::pair<const char*, nanoseconds> cases[] = {
      {"0", 0s},         {"-0", 0s},        {"+5s", 5s},    {"-1.5h", -90min}, {"1h30m", 90min},
      {"30m1h30m", 2h},  {".5s", 500ms},    {"5.s", 5s},    {"7ns", 7ns},      {"7us", 7us},
      {"7\u00b5s", 7us}, {"7\u03bcs", 7us}, {"007ms", 7ms},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(ParseDuration(text), expected) << text;
}

TEST(ParseDuration, TruncatesFractionsOfNanoseconds) {
  EXPECT_EQ(ParseDuration("1.9ns"), 1ns);
  EXPECT_EQ(ParseDuration("-0.0000000019s"), -1ns);
}

TEST(ParseDuration, RejectsInvalidText) {
  for (const char* text : {"", "-", "5", "00", "s", ".s", "1.2.3s", "1d", "1S", "1 s", " 1s", "1h30",
                           "1h-30m", "--1s", "1e3s"}) {
    EXPECT_EQ(ParseDuration(text), std::nullopt) << text;
  }
}

TEST(ParseDuration, AcceptsExactlyTheInt64Range) {
  EXPECT_EQ(ParseDuration("9223372036854775807ns"), nanoseconds::max());
  EXPECT_EQ(ParseDuration("-9223372036854775808ns"), nanoseconds::min());
  for (const char* text : {"9223372036854775808ns", "-9223372036854775809ns", "2562047h48m",
                           "340282366920938463463374607431768211457h"}) {
    EXPECT_EQ(ParseDuration(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace usher
