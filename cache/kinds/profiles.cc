#include "cache/kinds/profiles.h"

#include <algorithm>

#include "model/koordinator/resources.h"

namespace usher::koordinator {
namespace {

const Selector* FindIndexableSelector(const Result<Selector>& selector) {
  return selector && LabelIndex::IsIndexable(*selector) ? &*selector : nullptr;
}

}  // namespace

ProfileStore::ProfileStore() : SnapshotStore({.resource = GetProfileResource()}) {}

ProfileSet::ProfileSet(IndexedStore<Profile>::ObjectList profiles) : profiles_(std::move(profiles)) {
  // Profiles often share one selector and differ in the other, so each is indexed by the selector with the
  // smaller bucket.
  std::vector<const Selector*> by_pod;
  std::vector<const Selector*> by_namespace;
  for (const auto& profile : profiles_) {
    by_pod.push_back(FindIndexableSelector(profile->selector));
    by_namespace.push_back(FindIndexableSelector(profile->namespace_selector));
    has_namespace_selector_ |=
        profile->namespace_selector.has_value() && !profile->namespace_selector->empty();
  }
  const std::vector<size_t> pod_bucket_sizes = LabelIndex::CountBucketSizes(by_pod);
  const std::vector<size_t> namespace_bucket_sizes = LabelIndex::CountBucketSizes(by_namespace);
  for (size_t i = 0; i < profiles_.size(); ++i) {
    if (by_pod[i] == nullptr && by_namespace[i] == nullptr) unindexed_.push_back(i);
    (pod_bucket_sizes[i] <= namespace_bucket_sizes[i] ? by_namespace : by_pod)[i] = nullptr;
  }
  by_pod_label_ = LabelIndex(by_pod);
  by_namespace_label_ = LabelIndex(by_namespace);
}

std::vector<const CachedProfile*> ProfileSet::SelectProfiles(Value pod_labels,
                                                             const Labels& namespace_labels) const {
  std::vector<size_t> indices = unindexed_;
  for (const Value label : pod_labels.GetMembers())
    by_pod_label_.AppendCandidates(label.GetKey(), label.AsString(), indices);
  for (const auto& [key, value] : namespace_labels) by_namespace_label_.AppendCandidates(key, value, indices);
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());

  std::vector<const CachedProfile*> selected;
  for (const size_t index : indices) {
    const CachedProfile& profile = *profiles_[index];
    if (profile.selector && !profile.selector->Matches(pod_labels)) continue;
    if (profile.namespace_selector && !profile.namespace_selector->Matches(namespace_labels)) continue;
    selected.push_back(&profile);
  }
  return selected;
}

}  // namespace usher::koordinator
