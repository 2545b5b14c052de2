#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/deadline.h"
#include "base/text.h"
#include "cache/pending_write.h"
#include "cache/store.h"
#include "cluster/change_notifier.h"

namespace usher {

// Tracks the UID and resourceVersion of each object of one resource, to tell which pending writes are
// settled. It must be written after the store that holds the objects themselves. Reads are thread-safe.
class VersionTracker : public Store {
 public:
  // Notifies `notifier`, unless that is nullptr, after each batch of changes.
  VersionTracker(ListOptions options, ChangeNotifier* notifier)
      : Store(std::move(options)), notifier_(notifier) {}

  // Returns the resourceVersion of the last list or event.
  int64_t GetResourceVersion() const;

  // Returns a resourceVersion at which `write` has been stored or can no longer be stored, or nullopt if
  // there is none yet. The API server repeats admission if an object changes during an update or a deletion,
  // so any new version of the object settles such a write.
  std::optional<int64_t> FindSettledVersion(const PendingWrite& write) const;

  void Put(Value object) override;
  void Erase(const ObjectId& id) override;
  void BeginList() override { ++list_generation_; }
  void EndList() override;
  void SetResourceVersion(std::string_view resource_version) override;
  void Publish() override;
  std::shared_ptr<Store> CreateEmptyStore() const override {
    return std::make_shared<VersionTracker>(GetListOptions(), notifier_);
  }

 private:
  struct ObjectVersion {
    std::string uid;
    int64_t resource_version = 0;
    uint32_t list_generation = 0;
  };

  ChangeNotifier* const notifier_;
  uint32_t list_generation_ = 0;
  std::vector<std::string>
      erased_uids_;  // Since the last SetResourceVersion, which gives the deletion's version.
  mutable std::mutex mutex_;
  int64_t resource_version_ = 0;
  StringMap<ObjectVersion> versions_;     // By ObjectId::GetKey.
  StringMap<int64_t> deletion_versions_;  // By UID, of recent deletions.
  std::deque<std::pair<Deadline, std::string>> deletion_expiries_;
};

}  // namespace usher
