#include "server/caller_filter.h"

#include <atomic>

#include <gmock/gmock.h>

#include "base/backoff.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

class CallerFilterTest : public testing::Test {
 protected:
  static constexpr std::chrono::hours kNever{1};

  // The lookup of "slow" blocks, that of "failing" throws, and the others return `is_allowed`.
  CallerFilter MakeFilter(const CallerFilter::Options& options) {
    const auto lookup = [this](const std::string& address, const std::stop_token& stop) {
      ++lookup_count;
      if (address == "slow") SleepUnlessStopped(kNever, stop);
      if (address == "failing") throw std::runtime_error("HTTP 403");
      return is_allowed.load();
    };
    return {lookup, registry_, options};
  }

  static bool WaitForRefusalResult(const std::shared_ptr<const CallerFilter::Caller>& caller) {
    WaitUntil("the lookup", [&] { return !caller->IsPending(); });
    return caller->IsRefused();
  }

  std::atomic<bool> is_allowed = false;
  std::atomic<int> lookup_count = 0;

 private:
  prometheus::Registry registry_;
};

TEST_F(CallerFilterTest, LooksUpEachAddressOnce) {
  CallerFilter filter = MakeFilter({.max_wait = kNever, .initial_lifetime = kNever});
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(WaitForRefusalResult(filter.GetCaller("a")));
  is_allowed = true;
  for (int i = 0; i < 3; ++i) EXPECT_FALSE(WaitForRefusalResult(filter.GetCaller("b")));
  EXPECT_EQ(lookup_count, 2);
}

TEST_F(CallerFilterTest, AllowsCallerWhenLookupFails) {
  CallerFilter filter = MakeFilter({.max_wait = kNever});
  EXPECT_FALSE(WaitForRefusalResult(filter.GetCaller("failing")));
}

TEST_F(CallerFilterTest, AllowsCallerWhenLookupExceedsMaxWait) {
  CallerFilter filter = MakeFilter({.max_wait = std::chrono::milliseconds(1)});
  EXPECT_FALSE(WaitForRefusalResult(filter.GetCaller("slow")));
}

TEST_F(CallerFilterTest, RefusesConnectedCallerWhenRepeatedLookupFindsPod) {
  is_allowed = true;
  CallerFilter filter = MakeFilter({.max_wait = kNever, .initial_lifetime = {}, .confirmed_lifetime = {}});
  const auto caller = filter.GetCaller("a");
  EXPECT_FALSE(WaitForRefusalResult(caller));
  is_allowed = false;
  WaitUntil("a refusal", [&] { return caller->IsRefused(); });
}

TEST_F(CallerFilterTest, ExpiresRefusalWhileAnotherLookupBlocks) {
  CallerFilter filter = MakeFilter({.max_wait = kNever, .initial_lifetime = std::chrono::milliseconds(200)});
  const auto refused_caller = filter.GetCaller("a");
  EXPECT_TRUE(WaitForRefusalResult(refused_caller));
  const auto slow_caller = filter.GetCaller("slow");
  WaitUntil("the refusal to expire", [&] { return !filter.GetCaller("a")->IsRefused(); });
}

TEST_F(CallerFilterTest, EvictsOnlyUnusedAddressesWhenFull) {
  CallerFilter filter = MakeFilter({.max_address_count = 2});
  const auto first_caller = filter.GetCaller("slow");
  auto second_caller = filter.GetCaller("b");
  EXPECT_EQ(filter.GetCaller("c"), nullptr);
  second_caller.reset();
  EXPECT_NE(filter.GetCaller("c"), nullptr);
  EXPECT_EQ(filter.GetCaller("slow"), first_caller);
}

}  // namespace
}  // namespace usher::test
