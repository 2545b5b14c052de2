#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <ranges>
#include <string>
#include <vector>

#include "base/text.h"
#include "cache/indexed_store.h"
#include "cache/live_reads.h"
#include "cache/pending_write.h"

namespace usher {

// The state of the cluster for one run of a coordinated review: watched stores, and a choice of which pending
// writes count as stored.
class PeerView {
 public:
  virtual ~PeerView() = default;

  // Returns the watched store for `request`, or nullptr if it is not up to date yet.
  virtual const Store* FindStore(const ReadRequest& request) = 0;
  // Returns the pending writes of `resource`, except those of the object under review.
  virtual std::span<const PendingWrite* const> ListPendingWrites(const ApiResource& resource) = 0;
  // Returns whether this run treats `write` as stored. The review is run again with the opposite result.
  virtual bool IsAssumedStored(const PendingWrite& write) = 0;
};

// A store for rules that compare an object with other objects, its peers. An object can have several index
// keys, so that a lookup costs only as much as its result. Read it through CacheReader::ListPeers. Reads are
// thread-safe.
template <class Projection>
class PeerStore : public Store {
 public:
  struct Peer : CachedObject<Projection> {
    using CachedObject<Projection>::CachedObject;
    std::vector<std::string> index_keys;
  };
  using ObjectPtr = std::shared_ptr<const Peer>;
  using ObjectList = std::vector<ObjectPtr>;  // Sorted by ObjectId::GetKey.
  using IndexFunction = std::vector<std::string> (*)(const CachedObject<Projection>&);

  // Without `index_function`, every object has the single index key "".
  PeerStore(const ApiResource& resource, const ConflictDomain& domain, IndexFunction index_function = nullptr)
      : Store({.resource = resource, .is_watched = false, .conflict_domain = &domain}),
        index_function_(index_function) {}

  ObjectList ListByIndex(std::string_view index_key) const {
    const std::scoped_lock lock(mutex_);
    const auto bucket = buckets_.find(index_key);
    return bucket == buckets_.end() ? ObjectList()
                                    : bucket->second | std::views::values | std::ranges::to<ObjectList>();
  }

  // Applies to `objects`, the objects of `resource` with `index_key`, the pending writes that `view` assumes
  // to be stored.
  void ApplyPendingWrites(PeerView& view, const ApiResource& resource, std::string_view index_key,
                          ObjectList& objects) const {
    for (const PendingWrite* write : view.ListPendingWrites(resource)) {
      ObjectPtr pending =
          write->template GetProjection<Peer>([this](Value object) { return MakePeer(object); });
      const bool is_added = pending != nullptr && std::ranges::contains(pending->index_keys, index_key);
      auto position = std::ranges::lower_bound(
          objects, write->id.GetKey(), {}, [](const ObjectPtr& peer) -> auto& { return peer->id.GetKey(); });
      const bool is_removed = position != objects.end() && (*position)->id.GetKey() == write->id.GetKey();
      if (!(is_added || is_removed) || !view.IsAssumedStored(*write)) continue;
      if (is_removed) position = objects.erase(position);
      if (is_added) objects.insert(position, std::move(pending));
    }
  }

  void Put(Value object) override {
    ObjectPtr peer = MakePeer(object);
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[peer->id.GetKey()];
    RemoveFromIndex(entry);
    for (const std::string& key : peer->index_keys) buckets_[key].emplace(peer->id.GetKey(), peer);
    entry = {std::move(peer), list_generation_};
  }

  void Erase(const ObjectId& id) override {
    const std::scoped_lock lock(mutex_);
    if (const auto node = entries_.extract(id.GetKey())) RemoveFromIndex(node.mapped());
  }

  void BeginList() override { ++list_generation_; }

  void EndList() override {
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [this](const auto& item) {
      const bool is_unlisted = item.second.list_generation != list_generation_;
      if (is_unlisted) RemoveFromIndex(item.second);
      return is_unlisted;
    });
  }

  std::shared_ptr<Store> CreateEmptyStore() const override {
    return std::make_shared<PeerStore>(GetListOptions().resource, *GetListOptions().conflict_domain,
                                       index_function_);
  }

 private:
  struct Entry {
    ObjectPtr peer;
    uint32_t list_generation = 0;  // The last LIST that contained the object.
  };

  ObjectPtr MakePeer(Value object) const {
    auto peer = std::make_shared<Peer>(object);
    peer->index_keys = index_function_ == nullptr ? std::vector<std::string>{""} : index_function_(*peer);
    return peer;
  }

  void RemoveFromIndex(const Entry& entry) {
    if (entry.peer == nullptr) return;
    for (const std::string& key : entry.peer->index_keys) {
      const auto bucket = buckets_.find(key);
      if (bucket != buckets_.end() && bucket->second.erase(entry.peer->id.GetKey()) != 0 &&
          bucket->second.empty())
        buckets_.erase(bucket);
    }
  }

  const IndexFunction index_function_;
  uint32_t list_generation_ = 0;
  mutable std::mutex mutex_;
  StringMap<Entry> entries_;
  StringMap<std::map<std::string_view, ObjectPtr>> buckets_;  // The inner keys view the ids of their objects.
};

}  // namespace usher
