#include "controllers/kosmos/work_queue.h"

#include <algorithm>
#include <utility>

namespace usher::kosmos {

void WorkQueue::AddItem(const WorkItem& item, Deadline due_time) {
  const std::scoped_lock lock(mutex_);
  const auto queued = due_times_.find(item);
  if (queued == due_times_.end() || due_time < queued->second) ScheduleItem(item, due_time);
}

std::optional<WorkItem> WorkQueue::TakeItem(const std::stop_token& stop) {
  Deadline due_time;
  for (uint64_t generation = 0; notifier_.WaitForChange(generation, stop, due_time);) {
    const std::scoped_lock lock(mutex_);
    const auto next =
        std::ranges::find_if(schedule_, [&](auto& entry) { return !active_items_.contains(entry.second); });
    due_time = next != schedule_.end() ? next->first : Deadline::max();
    if (due_time > Deadline::clock::now()) continue;
    const WorkItem& item = *active_items_.insert(next->second).first;
    schedule_.erase(next);
    due_times_.erase(item);
    return item;
  }
  return std::nullopt;
}

void WorkQueue::FinishItem(const WorkItem& item, Deadline min_due_time) {
  const std::scoped_lock lock(mutex_);
  active_items_.erase(item);
  const auto queued = due_times_.find(item);
  if (queued != due_times_.end()) ScheduleItem(item, std::max(queued->second, min_due_time));
}

void WorkQueue::ScheduleItem(const WorkItem& item, Deadline due_time) {
  schedule_.erase({std::exchange(due_times_[item], due_time), item});
  schedule_.emplace(due_time, item);
  notifier_.Notify();
}

}  // namespace usher::kosmos
