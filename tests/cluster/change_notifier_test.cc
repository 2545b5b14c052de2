#include "cluster/change_notifier.h"

#include <atomic>
#include <future>
#include <thread>

#include <gtest/gtest.h>

#include "tests/support/process.h"

namespace usher::test {
namespace {

TEST(WaitForCondition, DoesNotSpinWhenDeadlineIsUnbounded) {
  std::mutex mutex;
  std::condition_variable_any signal;
  std::atomic<int> evaluation_count = 0;
  {
    const std::jthread waiter([&](const std::stop_token& stop) {
      std::unique_lock lock(mutex);
      EXPECT_FALSE(
          WaitForCondition(signal, lock, stop, Deadline::max(), [&] { return ++evaluation_count < 0; }));
      EXPECT_TRUE(stop.stop_requested());
    });
    WaitUntil("the first evaluation", [&] { return evaluation_count > 0; });
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  EXPECT_LT(evaluation_count, 10);
}

TEST(ChangeNotifier, ReportsEarlierNotificationToEachWaiter) {
  ChangeNotifier notifier;
  notifier.Notify();
  for (uint64_t generation : {0, 0}) {
    EXPECT_TRUE(notifier.WaitForChange(generation, {}));
    EXPECT_EQ(generation, 1);
    EXPECT_TRUE(notifier.WaitForChange(generation, {}, MakeDeadline({})));
    EXPECT_EQ(generation, 1);
  }
}

TEST(ChangeNotifier, ReevaluatesConditionOnlyAfterNotification) {
  ChangeNotifier notifier;
  std::atomic<int> evaluation_count = 0;
  auto result = std::async(std::launch::async,
                           [&] { return notifier.WaitUntil([&] { return ++evaluation_count == 2; }, {}); });
  WaitUntil("the first evaluation", [&] { return evaluation_count > 0; });
  EXPECT_EQ(result.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  notifier.Notify();
  EXPECT_TRUE(result.get());
}

TEST(ChangeNotifier, ReturnsFalseWhenStopped) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(ChangeNotifier().WaitUntil([] { return false; }, stop.get_token()));
}

}  // namespace
}  // namespace usher::test
