#include "server/body_budget.h"

#include <list>

#include <gtest/gtest.h>

namespace usher {
namespace {

TEST(BodyBudget, RejectsLargeBodyUntilReservationIsDestroyed) {
  BodyBudget budget;
  BodyBudget::Reservation second(budget);
  {
    BodyBudget::Reservation first(budget);
    ASSERT_TRUE(first.Resize(kLargeBodyBytes - kMediumBodyBytes));
    EXPECT_FALSE(second.Resize(kMediumBodyBytes + 1));
  }
  EXPECT_TRUE(second.Resize(kLargeBodyBytes));
}

TEST(BodyBudget, AcceptsSmallerClassWhenLargerClassIsExhausted) {
  BodyBudget budget;
  BodyBudget::Reservation large(budget);
  ASSERT_TRUE(large.Resize(kLargeBodyBytes));
  std::list<BodyBudget::Reservation> medium;
  for (size_t bytes = 0; bytes < kMediumBudgetBytes; bytes += kMediumBodyBytes) {
    ASSERT_TRUE(medium.emplace_back(budget).Resize(kMediumBodyBytes));
  }
  BodyBudget::Reservation last(budget);
  EXPECT_FALSE(last.Resize(kSmallBodyBytes + 1));
  EXPECT_TRUE(last.Resize(kSmallBodyBytes));
}

TEST(BodyBudget, CountsOwnBytesWhenReservationGrows) {
  BodyBudget budget;
  BodyBudget::Reservation reservation(budget);
  ASSERT_TRUE(reservation.Resize(kLargeBodyBytes - 1));
  EXPECT_TRUE(reservation.Resize(kLargeBodyBytes));
}

TEST(BodyBudget, KeepsBytesWhenResizeFailsAndReleasesThemWhenClassChanges) {
  BodyBudget budget;
  BodyBudget::Reservation first(budget);
  BodyBudget::Reservation second(budget);
  ASSERT_TRUE(first.Resize(kLargeBodyBytes));
  ASSERT_FALSE(first.Resize(kLargeBodyBytes + 1));
  EXPECT_FALSE(second.Resize(kMediumBodyBytes + 1));
  ASSERT_TRUE(first.Resize(kMediumBodyBytes));
  EXPECT_TRUE(second.Resize(kLargeBodyBytes));
}

}  // namespace
}  // namespace usher
