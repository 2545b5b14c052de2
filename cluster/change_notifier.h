#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>

#include "base/deadline.h"

namespace usher {

// Waits on `signal` until `condition` is true, `deadline` passes or `stop` is requested; returns
// `condition()`. Use this instead of wait_until, which overflows on Deadline::max() in libstdc++ and then
// spins.
inline bool WaitForCondition(std::condition_variable_any& signal, std::unique_lock<std::mutex>& lock,
                             const std::stop_token& stop, Deadline deadline,
                             const std::function<bool()>& condition) {
  return deadline == Deadline::max() ? signal.wait(lock, stop, condition)
                                     : signal.wait_until(lock, stop, deadline, condition);
}

// Wakes any number of threads that wait for a change of some external state. Thread-safe.
class ChangeNotifier {
 public:
  void Notify() {
    const std::scoped_lock lock(mutex_);
    ++generation_;
    changed_.notify_all();
  }

  // Blocks until `deadline`, or until Notify has been called since the call that last updated the caller's
  // `generation`, which starts at 0. Returns false if `stop` is requested.
  bool WaitForChange(uint64_t& generation, const std::stop_token& stop, Deadline deadline = Deadline::max()) {
    std::unique_lock lock(mutex_);
    WaitForCondition(changed_, lock, stop, deadline, [&] { return generation != generation_; });
    generation = generation_;
    return !stop.stop_requested();
  }

  // Blocks until `condition` is true, evaluating it unlocked after each Notify. Returns false on `stop`.
  bool WaitUntil(const std::function<bool()>& condition, const std::stop_token& stop) {
    uint64_t generation = 0;
    while (!condition() && WaitForChange(generation, stop)) continue;
    return !stop.stop_requested();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  uint64_t generation_ = 0;
};

}  // namespace usher
