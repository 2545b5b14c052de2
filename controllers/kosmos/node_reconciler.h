#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "cache/kinds/node_allocator.h"
#include "controllers/kosmos/reconcile_context.h"
#include "controllers/kosmos/work_queue.h"

namespace usher::kosmos {

// Until destroyed, calls `functions` on worker threads for each node with PodScales, and again whenever an
// input of its shares changes. `sync_notifier` must be notified when the stores of `allocator` become synced.
class NodeReconciler {
 public:
  NodeReconciler(const NodeAllocator& allocator, ChangeNotifier& sync_notifier,
                 std::vector<ReconcileFunction> functions, const ControllerClients& clients);
  ~NodeReconciler();

 private:
  void RunWorker(const std::stop_token& stop);
  void ProcessItem(const WorkItem& item, const std::stop_token& stop);
  void ReconcileShares(const WorkItem& item, const NodeShares& node, const std::stop_token& stop);

  const NodeAllocator allocator_;
  ChangeNotifier& sync_notifier_;
  const std::vector<ReconcileFunction> functions_;
  const ControllerClients clients_;
  // Shared with the observers, which a reflector may still be running during destruction.
  const std::shared_ptr<WorkQueue> queue_ = std::make_shared<WorkQueue>();
  std::vector<std::shared_ptr<const void>> observers_;
  std::mutex mutex_;
  std::map<WorkItem, WriteBackoff> backoffs_;
  std::vector<std::jthread> workers_;
};

}  // namespace usher::kosmos
