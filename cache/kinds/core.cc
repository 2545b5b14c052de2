#include "cache/kinds/core.h"

#include "model/apimachinery/metadata.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"

namespace usher {

Namespace::Namespace(Value object)
    : labels(AddNameLabel(GetLabels(object), object["metadata"]["name"].AsString())),
      is_terminating(IsBeingDeleted(object)) {}

Labels Namespace::AddNameLabel(Value labels, std::string_view name) {
  constexpr std::string_view kNameLabel = "kubernetes.io/metadata.name";
  std::vector<Labels::Entry> entries;
  entries.emplace_back(kNameLabel, name);
  for (const Labels::Entry& label : Labels(labels)) {
    if (label.first != kNameLabel) entries.push_back(label);
  }
  return Labels(std::move(entries));
}

PriorityClass::PriorityClass(Value object)
    : value(object["value"].AsInteger().value_or(0)),
      preemption_policy(object["preemptionPolicy"] ? object["preemptionPolicy"].AsString()
                                                   : "PreemptLowerPriority") {
  if (object["value"] && !object["value"].AsInteger())
    throw std::invalid_argument("value must be an integer");
}

NamespaceStore::NamespaceStore()
    : IndexedStore({.resource = GetNamespaceResource(), .metadata_only = true}) {}

std::shared_ptr<const Labels> NamespaceStore::GetLabels(CacheReader& reader, std::string_view name) const {
  if (const ObjectPtr found = reader.Find(*this, "", name)) return {found, &found->labels};
  return std::make_shared<const Labels>(Namespace::AddNameLabel({}, name));
}

PriorityClassStore::PriorityClassStore() : IndexedStore({.resource = GetPriorityClassResource()}) {}

LimitRangeStore::LimitRangeStore() : IndexedStore({.resource = GetLimitRangeResource()}, GetNamespaceKey) {}

ResourceQuotaStore::ResourceQuotaStore()
    : IndexedStore({.resource = GetResourceQuotaResource()}, GetNamespaceKey) {}

}  // namespace usher
