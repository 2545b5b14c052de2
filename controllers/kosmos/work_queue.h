#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "cluster/change_notifier.h"

namespace usher::kosmos {

// A pod, a node or the whole cluster, whose shares may have changed.
struct WorkItem {
  enum class Scope { kCluster, kPod, kNode };

  auto operator<=>(const WorkItem&) const = default;

  Scope scope;
  std::string key;
};

// A thread-safe delaying queue that merges duplicate items and gives an item to one thread at a time.
class WorkQueue {
 public:
  // Schedules `item` for `due_time`, unless it is already scheduled earlier.
  void AddItem(const WorkItem& item, Deadline due_time);
  // Blocks until an item is due, and returns it, or nullopt on `stop`. The caller must call FinishItem.
  std::optional<WorkItem> TakeItem(const std::stop_token& stop);
  // Releases `item`. If it was added again in the meantime, it is not due before `min_due_time`.
  void FinishItem(const WorkItem& item, Deadline min_due_time);

 private:
  void ScheduleItem(const WorkItem& item, Deadline due_time);

  ChangeNotifier notifier_;
  std::mutex mutex_;
  std::map<WorkItem, Deadline> due_times_;
  std::set<std::pair<Deadline, WorkItem>> schedule_;
  std::set<WorkItem> active_items_;
};

}  // namespace usher::kosmos
