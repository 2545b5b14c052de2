#include "base/backoff.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>

namespace usher {

bool SleepUnlessStopped(std::chrono::steady_clock::duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

bool Backoff::WaitForRetry(const std::stop_token& stop) {
  std::random_device random;
  const auto jittered_delay = std::uniform_int_distribution(delay_.count() / 2, delay_.count())(random);
  delay_ = std::min(2 * delay_, kMaxDelay);
  return SleepUnlessStopped(std::chrono::milliseconds(jittered_delay), stop);
}

}  // namespace usher
