#include "controllers/writes/version_tracker.h"

#include "controllers/writes/write_lifetimes.h"

namespace usher {

int64_t VersionTracker::GetResourceVersion() const {
  const std::scoped_lock lock(mutex_);
  return resource_version_;
}

std::optional<int64_t> VersionTracker::FindSettledVersion(const PendingWrite& write) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = versions_.find(write.id.GetKey());
      found != versions_.end() && found->second.uid == write.uid) {
    const int64_t version = found->second.resource_version;
    return version > write.old_resource_version ? std::optional(version) : std::nullopt;
  }
  if (const auto found = deletion_versions_.find(write.uid); found != deletion_versions_.end())
    return found->second;
  // The object existed at an earlier version, so it was deleted before the first list.
  if (!write.IsCreate() && write.old_resource_version < resource_version_) return resource_version_;
  return std::nullopt;
}

void VersionTracker::Put(Value object) {
  const Value metadata = object["metadata"];
  const std::scoped_lock lock(mutex_);
  ObjectVersion& version = versions_[ObjectId(object).GetKey()];
  if (!version.uid.empty() && version.uid != metadata["uid"].AsString()) erased_uids_.push_back(version.uid);
  version = {std::string(metadata["uid"].AsString()),
             ParseInt64(metadata["resourceVersion"].AsString()).value_or(0), list_generation_};
}

void VersionTracker::Erase(const ObjectId& id) {
  const std::scoped_lock lock(mutex_);
  if (auto node = versions_.extract(id.GetKey())) erased_uids_.push_back(std::move(node.mapped().uid));
}

void VersionTracker::EndList() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(versions_, [this](const auto& item) {
    const bool is_unlisted = item.second.list_generation != list_generation_;
    if (is_unlisted) erased_uids_.push_back(item.second.uid);
    return is_unlisted;
  });
}

void VersionTracker::SetResourceVersion(std::string_view resource_version) {
  const Deadline now = Deadline::clock::now();
  const std::scoped_lock lock(mutex_);
  resource_version_ = ParseInt64(resource_version).value_or(0);
  for (std::string& uid : std::exchange(erased_uids_, {})) {
    deletion_versions_[uid] = resource_version_;
    deletion_expiries_.emplace_back(now + (2 * WriteLifetimes::kMaxWebhookTimeout), std::move(uid));
  }
  for (; !deletion_expiries_.empty() && deletion_expiries_.front().first < now;
       deletion_expiries_.pop_front()) {
    deletion_versions_.erase(deletion_expiries_.front().second);
  }
}

void VersionTracker::Publish() {
  if (notifier_ != nullptr) notifier_->Notify();
}

}  // namespace usher
