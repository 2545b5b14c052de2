#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace usher::test {

// Runs `call` repeatedly on `thread_count` threads until destroyed, and then fails the test if any call
// threw.
class TrafficGenerator {
 public:
  explicit TrafficGenerator(std::function<void()> call, int thread_count = 2);
  ~TrafficGenerator();

  // Blocks until 20 more calls have completed.
  void WaitForCalls() const;

 private:
  std::atomic<size_t> call_count_ = 0;
  std::mutex mutex_;
  std::vector<std::string> failures_;
  std::vector<std::jthread> threads_;
};

}  // namespace usher::test
