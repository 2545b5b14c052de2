#include "cluster/rate_limited_queue.h"

#include "base/backoff.h"
#include "base/text.h"

namespace usher {

RateLimitedQueue::RateLimitedQueue(Limits limits)
    : limits_(limits), thread_(std::bind_front(&RateLimitedQueue::RunTasks, this)) {}

bool RateLimitedQueue::AddTask(std::string_view group, std::string_view key, Task task) {
  const size_t group_hash = StringHash()(group);
  const size_t key_hash = StringHash()(key);
  const std::scoped_lock lock(mutex_);
  if (queue_.size() >= limits_.max_queue_size) return false;
  if (Deadline::clock::now() >= window_end_) {
    key_hashes_.clear();
    window_end_ = MakeDeadline(limits_.window);
  }
  std::set<size_t>& hashes = key_hashes_[group_hash];
  if (hashes.size() >= limits_.max_tasks_per_group || !hashes.insert(key_hash).second) return false;
  queue_.push_back(std::move(task));
  task_queued_.notify_one();
  return true;
}

void RateLimitedQueue::RunTasks(const std::stop_token& stop) {
  do {
    std::unique_lock lock(mutex_);
    if (!task_queued_.wait(lock, stop, [this] { return !queue_.empty(); })) return;
    Task task = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    task(stop);
  } while (SleepUnlessStopped(limits_.task_interval, stop));
}

}  // namespace usher
