#include "controllers/writes/peer_watches.h"

namespace usher {

bool PeerWatches::Watch::IsCurrent(int64_t min_resource_version) const {
  return tracker->GetSyncState() != Store::SyncState::kPending &&
         (min_resource_version == initial_min_version ||
          tracker->GetResourceVersion() >= min_resource_version);
}

std::unique_ptr<PeerWatches::Watch> PeerWatches::StartWatch(const ReadRequest& request,
                                                            int64_t min_resource_version) {
  auto watch = std::make_unique<Watch>(request.store->CreateEmptyStore(),
                                       std::make_unique<VersionTracker>(request.options, &notifier_),
                                       min_resource_version);
  StoreWriter writer(request.options, {watch->store.get(), watch->tracker.get()}, metrics_);
  watch->thread = std::jthread([this, writer = std::move(writer)](const std::stop_token& stop) {
    Reflector(client_, writer, metrics_, {.sync_notifier = &notifier_}).RunUntilStopped(stop);
  });
  return watch;
}

const Store* PeerWatches::FindStore(const ReadRequest& request, int64_t min_resource_version) {
  const Deadline now = Deadline::clock::now();
  std::unique_ptr<Watch>& watch = watches_[{request.options.resource.GetFullName(), request.store}];
  if (watch == nullptr ||
      watch->tracker->GetListOptions().resource.version != request.options.resource.version) {
    watch = StartWatch(request, min_resource_version);
  } else if (watch->tracker->GetSyncState() != Store::SyncState::kPending &&
             !watch->IsCurrent(min_resource_version)) {
    if (watch->IsCurrent(watch->awaited_version)) {
      watch->awaited_version = min_resource_version;
      watch->lag_start = now;
    } else if (now - watch->lag_start > kMaxLag) {
      watch = StartWatch(request, min_resource_version);
    }
  }
  watch->last_use = now;
  return watch->IsCurrent(min_resource_version) ? watch->store.get() : nullptr;
}

const VersionTracker* PeerWatches::FindTracker(const ApiResource& resource,
                                               int64_t min_resource_version) const {
  for (const auto& [key, watch] : watches_) {
    if (key.first == resource.GetFullName() && watch->IsCurrent(min_resource_version))
      return watch->tracker.get();
  }
  return nullptr;
}

Deadline PeerWatches::StopIdleWatches() {
  std::erase_if(watches_, [now = Deadline::clock::now()](const auto& item) {
    return item.second->last_use + kIdleTimeout <= now;
  });
  Deadline next = Deadline::max();
  for (const auto& [key, watch] : watches_) next = std::min(next, watch->last_use + kIdleTimeout);
  return next;
}

}  // namespace usher
