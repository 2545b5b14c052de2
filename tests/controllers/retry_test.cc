#include "controllers/retry.h"

#include <stdexcept>

#include <gtest/gtest.h>

namespace usher {
namespace {

TEST(RetryWithBackoff, RetriesAfterAnyExceptionUntilAttemptSucceeds) {
  int attempt_count = 0;
  int error_count = 0;
  const auto attempt = [&] {
    if (++attempt_count == 1) throw std::runtime_error("first attempt");
  };
  EXPECT_TRUE(RetryWithBackoff("run the test", {}, attempt, [&] { ++error_count; }));
  EXPECT_EQ(attempt_count, 2);
  EXPECT_EQ(error_count, 1);
}

TEST(RetryWithBackoff, ReportsNoErrorWhenStopInterruptsAttempt) {
  std::stop_source stop;
  const auto attempt = [&] {
    stop.request_stop();
    throw std::runtime_error("canceled");
  };
  EXPECT_FALSE(RetryWithBackoff("run the test", stop.get_token(), attempt, [] { ADD_FAILURE(); }));
}

}  // namespace
}  // namespace usher
