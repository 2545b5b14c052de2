#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <thread>

#include "base/deadline.h"

namespace usher {

// Runs best-effort tasks in order on a background thread, at a limited rate.
class RateLimitedQueue {
 public:
  using Task = std::move_only_function<void(const std::stop_token&)>;  // Must not throw.

  struct Limits {
    // Within a window, duplicates are dropped, and max_tasks_per_group applies.
    std::chrono::steady_clock::duration window = std::chrono::minutes(10);
    size_t max_tasks_per_group = 25;
    size_t max_queue_size = 1000;
    std::chrono::steady_clock::duration task_interval = std::chrono::milliseconds(50);
  };

  explicit RateLimitedQueue(Limits limits);

  // Queues `task`, or returns false if a limit drops it. Tasks with equal `group` and `key` are duplicates.
  // Thread-safe; never waits for a task.
  bool AddTask(std::string_view group, std::string_view key, Task task);

 private:
  void RunTasks(const std::stop_token& stop);

  const Limits limits_;
  std::mutex mutex_;
  std::condition_variable_any task_queued_;
  std::deque<Task> queue_;
  Deadline window_end_;
  // This window's key hashes, by the hash of their group. The task rate bounds its size.
  std::map<size_t, std::set<size_t>> key_hashes_;
  std::jthread thread_;
};

}  // namespace usher
