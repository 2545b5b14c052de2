#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "cache/live_reads.h"
#include "cluster/reflector.h"
#include "controllers/writes/version_tracker.h"

namespace usher {

// The watches of one conflict domain. A resource is watched from the first review that reads it, until no
// review has for kIdleTimeout. Not thread-safe.
class PeerWatches {
 public:
  static constexpr std::chrono::minutes kIdleTimeout{10};
  // How long a watch may lag behind the write log before it is replaced with a new list and watch.
  static constexpr std::chrono::milliseconds kMaxLag{500};

  // Notifies `notifier` whenever a watched store changes.
  PeerWatches(ApiClient& client, ClusterMetrics& metrics, ChangeNotifier& notifier)
      : client_(client), metrics_(metrics), notifier_(notifier) {}

  // Returns the store for `request` if it has reached `min_resource_version`, or else nullptr.
  const Store* FindStore(const ReadRequest& request, int64_t min_resource_version);
  // Returns the tracker of `resource` if FindStore would return its store, or else nullptr.
  const VersionTracker* FindTracker(const ApiResource& resource, int64_t min_resource_version) const;
  // Stops the idle watches, and returns when the next one becomes idle.
  Deadline StopIdleWatches();

 private:
  struct Watch {
    bool IsCurrent(int64_t min_resource_version) const;

    std::shared_ptr<Store> store;
    std::unique_ptr<VersionTracker> tracker;
    // The write log's minimum before the first list began. That list is at least as recent even if its
    // resourceVersion is lower, as after the log was restored into another cluster.
    int64_t initial_min_version = 0;
    int64_t awaited_version = 0;  // A minimum that the watch had not reached at `lag_start`.
    Deadline lag_start;
    Deadline last_use;
    std::jthread thread;
  };

  std::unique_ptr<Watch> StartWatch(const ReadRequest& request, int64_t min_resource_version);

  ApiClient& client_;
  ClusterMetrics& metrics_;
  ChangeNotifier& notifier_;
  // By ApiResource::GetFullName and ReadRequest::store.
  std::map<std::pair<std::string, const Store*>, std::unique_ptr<Watch>> watches_;
};

}  // namespace usher
