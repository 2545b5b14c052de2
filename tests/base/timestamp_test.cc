#include "base/timestamp.h"

#include <gtest/gtest.h>

namespace usher {
namespace {

TEST(ParseTimestamp, ReturnsMicrosecondsSinceEpoch) {
  const std::pair<const char*, int64_t> cases[] = {
      {"1970-01-01T00:00:00Z", 0},
      {"1970-01-01T00:00:01.5Z", 1'500'000},
      {"1970-01-01T00:00:00.123456789Z", 123'456},
      {"1970-01-01T05:30:00+05:30", 0},
      {"1969-12-31T23:00:00-01:00", 0},
      {"2024-02-29T12:00:00Z", 1'709'208'000'000'000},
      {"9999-12-31T23:59:59Z", 253'402'300'799'000'000},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(ParseTimestamp(text), Timestamp(std::chrono::microseconds(expected))) << text;
  }
}

TEST(ParseTimestamp, RejectsInvalidText) {
  for (const char* text :
       {"", "2024-01-01", "2024-01-01T00:00:00", "2024-01-01 00:00:00Z", "2023-02-29T00:00:00Z",
        "2024-13-01T00:00:00Z", "2024-01-01T24:00:00Z", "2024-01-01T00:00:00Z\n"}) {
    EXPECT_FALSE(ParseTimestamp(text).has_value()) << text;
  }
}

}  // namespace
}  // namespace usher
