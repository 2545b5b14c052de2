#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cache/cache_reader.h"
#include "cache/indexed_store.h"
#include "json/document.h"
#include "model/koordinator/quota_binding_index.h"
#include "model/koordinator/quota_tree.h"

namespace usher::koordinator {

// ElasticQuota metadata for pod reviews. The snapshot is rebuilt only when a QuotaBinding changes.
class QuotaBindingStore : public SnapshotStore<QuotaBinding, QuotaBindingIndex> {
 public:
  QuotaBindingStore();

  void Put(Value object) override;
  void Erase(const ObjectId& id) override;
  void EndList() override;
  void Publish() override;

 private:
  bool stale_ = true;
};

// ElasticQuotas for quota reviews, indexed for QuotaTree.
struct QuotaStore : PeerStore<Quota> {
  QuotaStore();

  // Returns the tree as `reader` sees it, or nullopt while the read is pending. `reader` must outlive the
  // tree.
  std::optional<QuotaTree> FindTree(CacheReader& reader) const;
};

struct QuotaMember {
  explicit QuotaMember(Value pod);

  std::string quota;
};
// The pods that have a quota name label, indexed by that name.
struct QuotaMemberStore : IndexedStore<QuotaMember> {
  QuotaMemberStore();
  void Put(Value pod) override;
};

// Not watched: the store would hold every pod, and only a change of a quota reads it.
struct PodNameStore : IndexedStore<EmptyProjection> {
  PodNameStore();
};

struct QuotaProfile {
  explicit QuotaProfile(Value object);

  std::string tree_id;
  Document requirements;  // spec.nodeSelector, as a list of NodeSelectorRequirements.
};
// Indexed by tree id.
struct QuotaProfileStore : IndexedStore<QuotaProfile> {
  QuotaProfileStore();
};

}  // namespace usher::koordinator
