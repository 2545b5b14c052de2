#include "cache/kinds/katalyst_workloads.h"

#include "model/katalyst/resources.h"

namespace usher::katalyst {
namespace {

std::string_view GetNamespaceIfHasSelector(const CachedObject<Workload>& object) {
  return object.selector ? object.id.GetNamespace() : "";
}

}  // namespace

VpaStore::VpaStore() : IndexedStore({.resource = GetVpaResource()}, GetNamespaceKey) {}
SpdStore::SpdStore() : IndexedStore({.resource = GetSpdResource()}, GetNamespaceKey) {}

WorkloadStore::WorkloadStore(const ApiResource& resource)
    : IndexedStore({.resource = resource, .required_crds = {GetVpaResource(), GetSpdResource()}},
                   GetNamespaceIfHasSelector) {}

WorkloadLister::WorkloadLister(StoreRegistry& stores, const KatalystSettings& settings) {
  for (const std::string& kind : settings.workload_kinds) {
    stores_.push_back(&stores.Require<WorkloadStore>(ParseWorkloadKind(kind)));
  }
}

std::vector<Ancestor> WorkloadLister::ListAncestors(CacheReader& reader, std::string_view namespace_name,
                                                    Value pod) const {
  std::vector<Ancestor> ancestors;
  size_t lookup_count = 0;
  for (const Value owner : pod["metadata"]["ownerReferences"].GetItems()) {
    AppendAncestors(reader, namespace_name, WorkloadRef(owner), lookup_count, ancestors);
  }
  return ancestors;
}

void WorkloadLister::AppendAncestors(CacheReader& reader, std::string_view namespace_name,
                                     const WorkloadRef& owner, size_t& lookup_count,
                                     std::vector<Ancestor>& ancestors) const {
  const auto kind = std::ranges::find_if(stores_, [&](const WorkloadStore* store) {
    const ApiResource& resource = store->GetListOptions().resource;
    return resource.kind == owner.kind && resource.group == ApiResource::ParseGroup(owner.api_version);
  });
  if (kind == stores_.end() || ++lookup_count > kMaxOwnerCount) return;
  const WorkloadStore::ObjectPtr workload = reader.Find<Workload>(**kind, namespace_name, owner.name);
  if (workload == nullptr || std::ranges::contains(ancestors, workload, &Ancestor::workload)) return;
  ancestors.push_back({(*kind)->GetListOptions().resource.kind, workload});
  for (const WorkloadRef& next : workload->owners)
    AppendAncestors(reader, namespace_name, next, lookup_count, ancestors);
}

}  // namespace usher::katalyst
