#pragma once

#include <map>
#include <set>
#include <span>
#include <thread>

#include "cache/indexed_store.h"
#include "cluster/reflector.h"

namespace usher {

// A store of object names that notifies `notifier` after each list and each batch of watch events.
class NotifyingStore : public IndexedStore<EmptyProjection> {
 public:
  NotifyingStore(const ApiResource& resource, ChangeNotifier& notifier, std::string_view name = {},
                 std::string_view namespace_name = {})
      : IndexedStore({resource, std::string(namespace_name), std::string(name), /*metadata_only=*/true}),
        notifier_(notifier) {}

  using IndexedStore::CopyObjects;
  void Publish() override { notifier_.Notify(); }

 private:
  ChangeNotifier& notifier_;
};

// Runs one Reflector thread for each distinct ListOptions of `stores`, which must outlive the manager. A
// store that depends on a CRD is watched while that CRD is installed, and is otherwise empty.
class ReflectorManager {
 public:
  ReflectorManager(ApiClient& client, std::span<Store* const> stores, ClusterMetrics& metrics,
                   ReflectorOptions options = {});

 private:
  // Starts and stops the reflectors of conditional_stores_ to match the installed CRDs.
  void ReconcileReflectors();
  std::jthread StartReflector(std::vector<Store*> stores);

  ApiClient& client_;
  ClusterMetrics& metrics_;
  const ReflectorOptions options_;
  ChangeNotifier crd_notifier_;
  NotifyingStore crds_;
  // After construction, only ReconcileReflectors accesses the next three members.
  std::vector<Store*> conditional_stores_;
  std::set<Store*> unwatched_stores_;
  std::map<std::vector<Store*>, std::jthread> conditional_reflectors_;
  std::vector<std::jthread> threads_;
};

}  // namespace usher
