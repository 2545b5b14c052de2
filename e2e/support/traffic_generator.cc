#include "e2e/support/traffic_generator.h"

#include <iostream>

#include <gtest/gtest.h>

#include "base/backoff.h"
#include "tests/support/process.h"

namespace usher::test {

TrafficGenerator::TrafficGenerator(std::function<void()> call, int thread_count) {
  const auto run_calls = [this, call = std::move(call)](const std::stop_token& stop) {
    do {
      try {
        call();
      } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        failures_.emplace_back(error.what());
      }
      ++call_count_;
    } while (SleepUnlessStopped(std::chrono::milliseconds(20), stop));
  };
  for (int i = 0; i < thread_count; ++i) threads_.emplace_back(run_calls);
}

TrafficGenerator::~TrafficGenerator() {
  threads_.clear();
  std::cout << call_count_ << " calls, of which " << failures_.size() << " failed\n";
  if (!failures_.empty()) ADD_FAILURE() << "the first failed call: " << failures_.front();
}

void TrafficGenerator::WaitForCalls() const {
  const size_t target_count = call_count_ + 20;
  WaitUntil("more calls", [&] { return call_count_ >= target_count; });
}

}  // namespace usher::test
