#pragma once

// Stores of KatalystCustomConfigs and their targets, which form one conflict domain.

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "cache/cache_reader.h"
#include "cache/store_registry.h"
#include "model/katalyst/custom_config.h"
#include "model/katalyst/settings.h"

namespace usher::katalyst {

// Indexed by TargetType::ToString.
struct CustomConfigStore : PeerStore<CustomConfig> {
  CustomConfigStore();
};

using TargetList = PeerStore<ConfigTarget>::ObjectList;

// The index keys of configuration targets: all, the global ones, those that name a node, and those with a
// selector.
inline constexpr std::string_view kAllTargetsKey;
inline constexpr std::string_view kGlobalTargetsKey = "global";
inline std::string MakeNodeKey(std::string_view node_name) { return "node/" + std::string(node_name); }
inline std::string MakePriorityKey(int64_t priority) { return "priority/" + std::to_string(priority); }

// The configuration targets of every kind in one API group. Filled only if the state comes from files.
class TargetGroupStore : public Store {
 public:
  explicit TargetGroupStore(const ApiResource& wildcard_resource);

  // Returns the targets of `type` with `index_key`, like CacheReader::ListPeers.
  std::optional<TargetList> List(CacheReader& reader, const TargetType& type,
                                 std::string_view index_key) const;

  void Put(Value object) override;
  void Erase(const ObjectId& id) override;
  void BeginList() override;
  void EndList() override;
  std::shared_ptr<Store> CreateEmptyStore() const override;

 private:
  PeerStore<ConfigTarget> empty_store_;
  mutable std::mutex mutex_;
  std::map<std::string, PeerStore<ConfigTarget>> stores_by_type_;
};

struct ServedVersions {
  explicit ServedVersions(Value definition);

  std::vector<std::string> versions;
};
// CustomResourceDefinitions, keyed by plural.group.
struct CrdStore : IndexedStore<ServedVersions> {
  CrdStore();
};

// Lists the configuration targets in the API groups of --katalyst-config-groups.
class ConfigTargetLister {
 public:
  explicit ConfigTargetLister(StoreRegistry& stores, const KatalystSettings& settings);

  const std::vector<const TargetGroupStore*>& GetGroupStores() const { return group_stores_; }
  // Returns the targets of `type` with `index_key` that are neither expired at `now` nor being deleted.
  // Returns none while
  // the read is pending, or if `type` is in another API group or is not served.
  TargetList ListActive(CacheReader& reader, const TargetType& type,
                        std::chrono::system_clock::time_point now,
                        std::string_view index_key = kAllTargetsKey) const;

 private:
  const CrdStore& crds_;
  std::vector<const TargetGroupStore*> group_stores_;
};

}  // namespace usher::katalyst
