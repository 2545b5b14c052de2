#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <ranges>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text.h"
#include "cache/store.h"

namespace usher {

// The fields of one object that rules read. `Projection` is constructed from the object, and throws if the
// object is invalid. If it has `IsSameAs(const Projection&)`, a write that changes none of its fields is
// ignored.
template <class Projection>
struct CachedObject : Projection {
  explicit CachedObject(Value object) : Projection(object), id(object) {}

  ObjectId id;
};

// The projection of a store that only needs names.
struct EmptyProjection {
  explicit EmptyProjection(Value /*object*/) {}
};

// A store of immutable objects, looked up by key or by one secondary index. Reads are thread-safe.
template <class Projection>
class IndexedStore : public Store {
 public:
  using ObjectPtr = std::shared_ptr<const CachedObject<Projection>>;
  using ObjectList = std::vector<ObjectPtr>;  // Sorted by ObjectId::GetKey.
  // Returns the index key of an object, such as its node name, or "" for none. The key must view the object.
  using IndexFunction = std::string_view (*)(const CachedObject<Projection>&);
  using Observer = std::function<void(const CachedObject<Projection>&)>;
  static std::string_view GetNamespaceKey(const CachedObject<Projection>& object) {
    return object.id.GetNamespace();
  }

  explicit IndexedStore(ListOptions options, IndexFunction index_function = nullptr)
      : Store(std::move(options)), index_function_(index_function) {}

  // Returns the object whose ObjectId::GetKey is `key` (the name, if cluster-scoped), or nullptr.
  ObjectPtr Find(std::string_view key) const {
    RequireSynced();
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : found->second.object;
  }

  // Returns the objects with `index_key`; never nullptr. O(1), except for the first read after they change.
  std::shared_ptr<const ObjectList> ListByIndex(std::string_view index_key) const {
    RequireSynced();
    const std::scoped_lock lock(mutex_);
    const auto found = buckets_.find(index_key);
    if (found == buckets_.end()) return empty_list_;
    const Bucket& bucket = found->second;
    if (bucket.snapshot == nullptr) {
      bucket.snapshot = std::make_shared<const ObjectList>(
          SortById(std::ranges::to<ObjectList>(std::views::transform(bucket.members, &Entry::object))));
    }
    return bucket.snapshot;
  }

  ObjectList ListAll() const {
    RequireSynced();
    return CopyObjects();
  }

  // Calls `observer` with each object that is added or removed, and with both versions on an update, until
  // the caller releases `observer`. The call holds the store's lock, so `observer` must not read the store.
  void AddObserver(const std::shared_ptr<const Observer>& observer) const {
    const std::scoped_lock lock(mutex_);
    std::erase_if(observers_, [](const auto& weak) { return weak.expired(); });
    observers_.push_back(observer);
  }

  void Put(Value object) override {
    MarkListed(ObjectId(object));
    ObjectPtr cached = std::make_shared<const CachedObject<Projection>>(object);
    const std::scoped_lock lock(mutex_);
    const std::string_view key = cached->id.GetKey();
    if (const auto old = entries_.find(key); old != entries_.end()) {
      if constexpr (requires { cached->IsSameAs(*cached); }) {
        if (cached->IsSameAs(*old->second.object)) return;
      }
      RemoveEntry(old);
    }
    AddToIndex(entries_.emplace(key, Entry{std::move(cached), list_generation_}).first->second);
  }

  void Erase(const ObjectId& id) override {
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(id.GetKey()); found != entries_.end()) RemoveEntry(found);
  }

  void BeginList() override { ++list_generation_; }

  void EndList() override {
    const std::scoped_lock lock(mutex_);
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      entry = entry->second.list_generation == list_generation_ ? std::next(entry) : RemoveEntry(entry);
    }
  }

  std::shared_ptr<Store> CreateEmptyStore() const override {
    return std::make_shared<IndexedStore>(GetListOptions(), index_function_);
  }

 protected:
  ObjectList CopyObjects() const {
    std::unique_lock lock(mutex_);
    auto objects =
        entries_ | std::views::values | std::views::transform(&Entry::object) | std::ranges::to<ObjectList>();
    lock.unlock();
    return SortById(std::move(objects));
  }

 private:
  struct Entry {
    ObjectPtr object;
    uint32_t list_generation = 0;  // The last LIST that contained the object.
    uint32_t bucket_index = 0;     // The position in Bucket::members.
  };
  struct Bucket {
    std::vector<Entry*> members;
    mutable std::shared_ptr<const ObjectList> snapshot;
  };
  // Each key views the id of its object.
  using Entries = std::unordered_map<std::string_view, Entry>;

  static ObjectList SortById(ObjectList objects) {
    std::ranges::sort(objects, {}, [](const ObjectPtr& object) -> auto& { return object->id.GetKey(); });
    return objects;
  }

  std::string_view GetIndexKey(const Entry& entry) const {
    return index_function_ == nullptr ? "" : index_function_(*entry.object);
  }

  void MarkListed(const ObjectId& id) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(id.GetKey()); found != entries_.end())
      found->second.list_generation = list_generation_;
  }

  void NotifyObservers(const Entry& entry) const {
    for (const auto& weak : observers_) {
      if (const auto observer = weak.lock()) (*observer)(*entry.object);
    }
  }

  void AddToIndex(Entry& entry) {
    NotifyObservers(entry);
    const std::string_view index_key = GetIndexKey(entry);
    if (index_key.empty()) return;
    Bucket& bucket = buckets_[std::string(index_key)];
    entry.bucket_index = static_cast<uint32_t>(bucket.members.size());
    bucket.members.push_back(&entry);
    bucket.snapshot = nullptr;
  }

  typename Entries::iterator RemoveEntry(typename Entries::iterator entry) {
    NotifyObservers(entry->second);
    if (const auto bucket = buckets_.find(GetIndexKey(entry->second)); bucket != buckets_.end()) {
      std::vector<Entry*>& members = bucket->second.members;
      members.back()->bucket_index = entry->second.bucket_index;
      members[entry->second.bucket_index] = members.back();
      members.pop_back();
      bucket->second.snapshot = nullptr;
      if (members.empty()) buckets_.erase(bucket);
    }
    return entries_.erase(entry);
  }

  const IndexFunction index_function_;
  const std::shared_ptr<const ObjectList> empty_list_ = std::make_shared<const ObjectList>();
  uint32_t list_generation_ = 0;
  mutable std::mutex mutex_;
  Entries entries_;
  StringMap<Bucket> buckets_;
  mutable std::vector<std::weak_ptr<const Observer>> observers_;
};

// A store for a small resource, which rebuilds a `Snapshot` from all its objects after each batch of writes.
template <class Projection, class Snapshot>
class SnapshotStore : public IndexedStore<Projection> {
 public:
  explicit SnapshotStore(ListOptions options) : IndexedStore<Projection>(std::move(options)) {}

  std::shared_ptr<const Snapshot> GetSnapshot() const {
    this->RequireSynced();
    return snapshot_.load();
  }

  void Publish() override { snapshot_.store(std::make_shared<const Snapshot>(this->CopyObjects())); }

  std::shared_ptr<Store> CreateEmptyStore() const override {
    return std::make_shared<SnapshotStore>(this->GetListOptions());
  }

 private:
  std::atomic<std::shared_ptr<const Snapshot>> snapshot_;
};

}  // namespace usher
