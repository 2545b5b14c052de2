#include "controllers/kosmos/node_reconciler.h"

#include <spdlog/spdlog.h>

namespace usher::kosmos {
namespace {

using Scope = WorkItem::Scope;

constexpr int kWorkerCount = 4;
// Changes arrive in bursts, and each one would change every share of a contended node.
constexpr std::chrono::milliseconds kDebounceDelay(25);

void EnqueueItem(WorkQueue& queue, Scope scope, std::string_view key = {}) {
  queue.AddItem({scope, std::string(key)}, MakeDeadline(kDebounceDelay));
}

// Calls `on_change` with each changed object of `store`, for as long as the returned pointer is held.
template <class Projection>
std::shared_ptr<const void> ObserveStore(const IndexedStore<Projection>& store, auto on_change) {
  auto observer = std::make_shared<const typename IndexedStore<Projection>::Observer>(std::move(on_change));
  store.AddObserver(observer);
  return observer;
}

}  // namespace

NodeReconciler::NodeReconciler(const NodeAllocator& allocator, ChangeNotifier& sync_notifier,
                               std::vector<ReconcileFunction> functions, const ControllerClients& clients)
    : allocator_(allocator),
      sync_notifier_(sync_notifier),
      functions_(std::move(functions)),
      clients_(clients) {
  const auto enqueue = [queue = queue_](Scope scope, std::string_view key) {
    EnqueueItem(*queue, scope, key);
  };
  const auto on_pod_change = [enqueue](const CachedObject<PodRequests>& pod) {
    enqueue(Scope::kPod, pod.id.GetKey());
    if (!pod.GetNodeName().empty()) enqueue(Scope::kNode, pod.GetNodeName());
  };
  observers_ = {
      ObserveStore(allocator.pods, on_pod_change),
      ObserveStore(allocator.scales, [enqueue](const auto& scale) { enqueue(Scope::kPod, scale.pod_key); }),
      ObserveStore(allocator.nodes, [enqueue](const auto& node) { enqueue(Scope::kNode, node.id.GetKey()); }),
      // SLAs change rarely, so an index from SLA to PodScales is not worth its memory.
      ObserveStore(allocator.slas, [enqueue](const auto& /*sla*/) { enqueue(Scope::kCluster, {}); })};
  enqueue(Scope::kCluster, {});
  for (int i = 0; i < kWorkerCount; ++i)
    workers_.emplace_back(std::bind_front(&NodeReconciler::RunWorker, this));
}

// Stops all workers before joining any; otherwise each would keep writing until its turn to be joined.
NodeReconciler::~NodeReconciler() {
  for (std::jthread& worker : workers_) worker.request_stop();
}

void NodeReconciler::RunWorker(const std::stop_token& stop) {
  while (const std::optional<WorkItem> item = queue_->TakeItem(stop)) {
    try {
      if (sync_notifier_.WaitUntil([this] { return allocator_.IsSynced(); }, stop)) ProcessItem(*item, stop);
    } catch (const std::exception& error) {
      spdlog::error("cannot reconcile the PodScales of {}: {}", item->key, error.what());
    }
    // The delay lets this reconcile's writes reach the stores before the next one.
    queue_->FinishItem(*item, MakeDeadline(kDebounceDelay));
  }
}

void NodeReconciler::ProcessItem(const WorkItem& item, const std::stop_token& stop) {
  if (item.scope == Scope::kCluster) {
    for (const auto& scale : allocator_.scales.ListAll()) EnqueueItem(*queue_, Scope::kPod, scale->pod_key);
  } else if (item.scope == Scope::kNode) {
    ReconcileShares(item, allocator_.AllocateNode(item.key), stop);
  } else if (const auto pod = allocator_.pods.Find(item.key); pod == nullptr || pod->GetNodeName().empty()) {
    ReconcileShares(item, allocator_.AllocateUnscheduledPod(item.key, pod), stop);
  } else {
    EnqueueItem(*queue_, Scope::kNode, pod->GetNodeName());
    ReconcileShares(item, {}, stop);  // Discards the backoff state from before the pod was scheduled.
  }
}

void NodeReconciler::ReconcileShares(const WorkItem& item, const NodeShares& node,
                                     const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  WriteBackoff& backoff = backoffs_[item];  // The queue gives `item` to one thread at a time.
  lock.unlock();
  ReconcileContext context(clients_, backoff, stop);
  for (const ReconcileFunction reconcile : functions_) reconcile(node, context);
  if (const std::optional<Deadline> retry_time = backoff.FinishReconcile()) {
    queue_->AddItem(item, *retry_time);
  } else {
    lock.lock();
    backoffs_.erase(item);
  }
}

}  // namespace usher::kosmos
