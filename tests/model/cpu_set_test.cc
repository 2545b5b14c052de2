#include "model/kubernetes/cpu_set.h"

#include <gmock/gmock.h>

namespace usher {
namespace {

TEST(ParseCpuSet, PreservesRangesAndTheirOrder) {
  EXPECT_THAT(ValueOrThrow(ParseCpuSet("8,+1-03,5-2")),
              testing::ElementsAre(CpuRange{8, 8}, CpuRange{1, 3}, CpuRange{5, 2}));
  EXPECT_TRUE(ValueOrThrow(ParseCpuSet("")).empty());
}

TEST(ParseCpuSet, RejectsInvalidText) {
  for (const char* text : {" 1", "1,", ",", "1-", "-1", "1-2-3", "0-7:2", "2147483648", "a"}) {
    EXPECT_FALSE(ParseCpuSet(text).has_value()) << text;
  }
}

TEST(ParseCpuSet, AppliesMaxCpuIdOnlyToRangeEnds) {
  EXPECT_TRUE(ParseCpuSet("0-4096,5000", kKoordinatorMaxCpuId).has_value());
  EXPECT_THAT(ParseCpuSet("0-4097", kKoordinatorMaxCpuId).error_or(""), testing::HasSubstr("4096"));
}

}  // namespace
}  // namespace usher
