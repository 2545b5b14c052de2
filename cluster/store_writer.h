#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cache/store.h"
#include "cluster/api_client.h"
#include "cluster/cluster_metrics.h"

namespace usher {

// Writes API objects to stores that have equal ListOptions.
class StoreWriter {
 public:
  StoreWriter(ListOptions options, std::vector<Store*> stores, ClusterMetrics& metrics)
      : options_(std::move(options)), stores_(std::move(stores)), metrics_(metrics) {}

  const ApiResource& GetResource() const { return options_.resource; }
  // Returns a GET of the collection with `query`. A metadata-only response has the kind `metadata_kind`.
  ApiRequest BuildRequest(std::string_view query, std::string_view metadata_kind) const;
  // Replaces the stores' contents with a consistent, paged list, and returns its resourceVersion. If the
  // resource is not served, clears the stores and returns nullopt. Throws on failure.
  std::optional<std::string> ListObjects(ApiClient& client, const std::stop_token& stop,
                                         Deadline deadline = Deadline::max());
  // Empties the stores and marks them as synced.
  void ClearStores();
  // Adds or replaces `object`. An object that a store cannot parse is counted, logged and skipped.
  void PutObject(Value object);
  void EraseObject(Value object) {
    for (Store* store : stores_) store->Erase(ObjectId(object));
  }
  void SetResourceVersion(std::string_view resource_version) {
    for (Store* store : stores_) store->SetResourceVersion(resource_version);
  }
  void PublishChanges() {
    for (Store* store : stores_) store->Publish();
  }

 private:
  // `resource_version` is empty if the resource is not served.
  void EndList(std::string_view resource_version = {});

  ListOptions options_;
  std::vector<Store*> stores_;
  ClusterMetrics& metrics_;
};

}  // namespace usher
