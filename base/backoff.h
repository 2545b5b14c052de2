#pragma once

#include <chrono>
#include <stop_token>

namespace usher {

// Sleeps for `duration`. Returns false if `stop` is requested first.
bool SleepUnlessStopped(std::chrono::steady_clock::duration duration, const std::stop_token& stop);

// Exponential backoff up to kMaxDelay, with jitter so that replicas do not retry simultaneously.
class Backoff {
 public:
  static constexpr std::chrono::milliseconds kInitialDelay{200};
  static constexpr std::chrono::milliseconds kMaxDelay{10'000};

  // Sleeps for 50-100% of the current delay, then doubles the delay. Returns false if `stop` is requested.
  bool WaitForRetry(const std::stop_token& stop);
  void Reset() { delay_ = kInitialDelay; }

 private:
  std::chrono::milliseconds delay_ = kInitialDelay;
};

}  // namespace usher
