#pragma once

#include <string_view>
#include <vector>

#include "cache/cache_reader.h"
#include "cache/store_registry.h"
#include "model/katalyst/settings.h"
#include "model/katalyst/workload.h"

namespace usher::katalyst {

// Both stores are indexed by namespace.
struct VpaStore : IndexedStore<Vpa> {
  VpaStore();
};
struct SpdStore : IndexedStore<Spd> {
  SpdStore();
};

// The workloads of one kind, watched only if the VPA or SPD CRD is installed. Only workloads with a selector
// for SPDs are indexed, by namespace.
struct WorkloadStore : IndexedStore<Workload> {
  explicit WorkloadStore(const ApiResource& resource);
};

struct Ancestor {
  std::string_view kind;
  WorkloadStore::ObjectPtr workload;
};

// Looks up workloads of the kinds in --katalyst-workloads.
class WorkloadLister {
 public:
  // The maximum number of owner lookups for one pod.
  static constexpr size_t kMaxOwnerCount = 16;

  explicit WorkloadLister(StoreRegistry& stores, const KatalystSettings& settings);

  const std::vector<const WorkloadStore*>& GetStores() const { return stores_; }
  // Returns each owner of `pod` in `namespace_name`, followed by that owner's ancestors.
  std::vector<Ancestor> ListAncestors(CacheReader& reader, std::string_view namespace_name, Value pod) const;

 private:
  void AppendAncestors(CacheReader& reader, std::string_view namespace_name, const WorkloadRef& owner,
                       size_t& lookup_count, std::vector<Ancestor>& ancestors) const;

  std::vector<const WorkloadStore*> stores_;
};

}  // namespace usher::katalyst
