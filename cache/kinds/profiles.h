#pragma once

#include <vector>

#include "cache/indexed_store.h"
#include "model/apimachinery/label_index.h"
#include "model/koordinator/profile.h"

namespace usher::koordinator {

using CachedProfile = CachedObject<Profile>;

// All ClusterColocationProfiles, indexed by their selectors so that a pod is only compared with candidates.
class ProfileSet {
 public:
  explicit ProfileSet(IndexedStore<Profile>::ObjectList profiles);

  // Returns the profiles, sorted by name.
  const IndexedStore<Profile>::ObjectList& GetProfiles() const { return profiles_; }
  bool HasNamespaceSelector() const { return has_namespace_selector_; }

  // Returns the profiles whose valid selectors match `pod_labels` and `namespace_labels`, sorted by name. A
  // profile with an invalid selector is included if the other selector matches; the caller skips and reports
  // it.
  std::vector<const CachedProfile*> SelectProfiles(Value pod_labels, const Labels& namespace_labels) const;

 private:
  IndexedStore<Profile>::ObjectList profiles_;
  LabelIndex by_pod_label_;
  LabelIndex by_namespace_label_;
  std::vector<size_t> unindexed_;
  bool has_namespace_selector_ = false;
};

struct ProfileStore : SnapshotStore<Profile, ProfileSet> {
  ProfileStore();
};

}  // namespace usher::koordinator
