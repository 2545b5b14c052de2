#include "cache/kinds/katalyst_configs.h"

#include "model/katalyst/resources.h"
#include "model/kubernetes/resources.h"

namespace usher::katalyst {
namespace {

constexpr std::string_view kConfigSpecFields[] = {"targetType", "nodeLabelSelectorAllowedKeyList",
                                                  "nodeLabelSelector", "priority", "ephemeralSelector"};
constexpr ConflictDomain kConfigDomain{"katalyst-configs", "", kConfigSpecFields};

std::vector<std::string> GetTargetKeys(const CachedObject<ConfigTarget>& target) {
  std::vector keys = {std::string(kAllTargetsKey)};
  if (target.IsGlobal()) keys.emplace_back(kGlobalTargetsKey);
  if (target.nodes) keys.push_back(MakePriorityKey(target.priority));
  for (const std::string& name : target.node_names) keys.push_back(MakeNodeKey(name));
  return keys;
}

ApiResource MakeTargetResource(const TargetType& type, std::string kind) {
  return {.group = type.group,
          .version = type.version,
          .plural = type.resource,
          .kind = std::move(kind),
          .namespaced = true,
          .origin = ApiResource::Origin::kCustom};
}

}  // namespace

CustomConfigStore::CustomConfigStore()
    : PeerStore(GetCustomConfigResource(), kConfigDomain, [](const CachedObject<CustomConfig>& config) {
        return std::vector{config.target_type.ToString()};
      }) {}

TargetGroupStore::TargetGroupStore(const ApiResource& wildcard_resource)
    : Store({.resource = wildcard_resource, .is_watched = false, .conflict_domain = &kConfigDomain}),
      empty_store_(wildcard_resource, kConfigDomain, GetTargetKeys) {}

std::optional<TargetList> TargetGroupStore::List(CacheReader& reader, const TargetType& type,
                                                 std::string_view index_key) const {
  if (GetSyncState() != SyncState::kComplete)
    return reader.ListPeers(empty_store_, index_key, MakeTargetResource(type, type.resource));
  const std::scoped_lock lock(mutex_);
  const auto found = stores_by_type_.find(type.ToString());
  return found == stores_by_type_.end() ? TargetList() : found->second.ListByIndex(index_key);
}

void TargetGroupStore::Put(Value object) {
  const ApiResource kind = ApiResource::GuessFromObject(object);
  const std::string name = TargetType{kind.group, kind.version, kind.plural}.ToString();
  const std::scoped_lock lock(mutex_);
  stores_by_type_.try_emplace(name, kind, kConfigDomain, GetTargetKeys).first->second.Put(object);
}

void TargetGroupStore::Erase(const ObjectId& /*id*/) {
  throw std::logic_error("cannot erase a configuration target: the id does not include its kind");
}

void TargetGroupStore::BeginList() {
  const std::scoped_lock lock(mutex_);
  for (auto& [name, store] : stores_by_type_) store.BeginList();
}

void TargetGroupStore::EndList() {
  const std::scoped_lock lock(mutex_);
  for (auto& [name, store] : stores_by_type_) store.EndList();
}

std::shared_ptr<Store> TargetGroupStore::CreateEmptyStore() const {
  return std::make_shared<TargetGroupStore>(GetListOptions().resource);
}

ConfigTargetLister::ConfigTargetLister(StoreRegistry& stores, const KatalystSettings& settings)
    : crds_(stores.Require<CrdStore>()) {
  for (const std::string& group : settings.config_groups) {
    const TargetGroupStore* store =
        &stores.Require<TargetGroupStore>(MakeTargetResource({group, "*", "*"}, "*"));
    if (!std::ranges::contains(group_stores_, store)) group_stores_.push_back(store);
  }
}

TargetList ConfigTargetLister::ListActive(CacheReader& reader, const TargetType& type,
                                          std::chrono::system_clock::time_point now,
                                          std::string_view index_key) const {
  const auto group = std::ranges::find_if(group_stores_, [&](const TargetGroupStore* store) {
    return store->GetListOptions().resource.group == type.group;
  });
  // The version and the resource become part of a URL, and the API server serves no other names.
  if (group == group_stores_.end() || !IsDnsSubdomain(type.version) || !IsDnsSubdomain(type.resource))
    return {};
  if (crds_.GetSyncState() != Store::SyncState::kComplete) {
    const auto crd = reader.Find(crds_, "", type.resource + "." + type.group);
    if (crd == nullptr || !std::ranges::contains(crd->versions, type.version)) return {};
  }
  TargetList objects = (*group)->List(reader, type, index_key).value_or(TargetList());
  std::erase_if(objects, [&](const auto& object) { return !object->IsActive(now); });
  return objects;
}

ServedVersions::ServedVersions(Value definition) {
  for (const Value version : definition["spec"]["versions"].GetItems()) {
    if (version["served"].AsBool() == true) versions.emplace_back(version["name"].AsString());
  }
}

CrdStore::CrdStore() : IndexedStore({.resource = GetCrdResource(), .is_watched = false}) {}

}  // namespace usher::katalyst
