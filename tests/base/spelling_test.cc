#include "base/spelling.h"

#include <gtest/gtest.h>

namespace usher {
namespace {

TEST(EditDistance, CountsEachEditOperationOnce) {
  for (const char* misspelling : {"mod", "moode", "made", "mdoe", "omde", "moed"}) {
    EXPECT_EQ(ComputeEditDistance(misspelling, "mode", 9), 1) << misspelling;
  }
  EXPECT_EQ(ComputeEditDistance("MODE", "mode", 9), 0);
  EXPECT_EQ(ComputeEditDistance("", "mode", 9), 4);
  EXPECT_EQ(ComputeEditDistance("mode", "", 9), 4);
  EXPECT_EQ(ComputeEditDistance("kube-scheduler", "koord-scheduler", 9), 4);
  EXPECT_EQ(ComputeEditDistance("kube-scheduler", "koord-scheduler", 4), 4);
  EXPECT_EQ(ComputeEditDistance("kube-scheduler", "koord-scheduler", 2), 3);
}

}  // namespace
}  // namespace usher
