#pragma once

#include <map>
#include <span>
#include <string>

#include <prometheus/registry.h>

#include "cache/live_reads.h"
#include "cluster/api_client.h"
#include "cluster/cluster_metrics.h"
#include "json/document.h"

namespace usher {

// A read-only view of a live cluster, overlaid with objects from files. Each list is requested once. Methods
// that read the cluster throw ApiError on failure.
class ClusterSnapshot : public LiveReader {
 public:
  explicit ClusterSnapshot(ApiClient& client) : client_(client), metrics_(registry_) {}

  // Adds a copy of `object`, which hides the cluster's object of the same kind and name.
  void AddOverlayObject(Value object);
  // Fills each of `stores` that has not synced yet.
  void PopulateStores(std::span<Store* const> stores);
  std::shared_ptr<const Store> Read(const ReadRequest& read_request, Deadline deadline) override;

 private:
  bool HasResource(const ApiResource& resource);
  void ListIntoStores(const ListOptions& options, const std::vector<Store*>& stores);

  ApiClient& client_;
  prometheus::Registry registry_;
  ClusterMetrics metrics_;
  std::map<std::string, std::map<std::string, Document>> overlay_;  // Keyed by kind, then by ObjectId.
  std::map<std::pair<const Store*, std::string>, std::shared_ptr<const Store>> read_results_;
};

}  // namespace usher
