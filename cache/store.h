#pragma once

#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/apimachinery/api_resource.h"

namespace usher {

struct ConflictDomain;

// Selects the objects of a store. The watch and the RBAC rule are derived from these options.
struct ListOptions {
  // Returns a key that is equal for options that one LIST or WATCH can serve.
  std::string GetKey() const;

  ApiResource resource;
  std::string namespace_name;  // Empty for all namespaces.
  std::string name;            // Empty for all names.
  bool metadata_only = false;
  bool first_only = false;  // A live read stops after the first object.
  bool is_watched = true;   // If false, the store stays empty and every read is a live read.
  // If not empty, the resource is watched only while at least one of these CRDs is installed.
  std::vector<ApiResource> required_crds;
  std::string label_selector;                       // Of a live read.
  const ConflictDomain* conflict_domain = nullptr;  // Set for a PeerStore.
};

// Thrown by a read of a store before its first LIST, which fails the review.
struct StoreNotSynced : std::runtime_error {
  explicit StoreNotSynced(const ApiResource& resource);
};

// The writer interface of an object cache, filled from a watch, a live read or files. Only one thread may
// write at a time.
class Store {
 public:
  enum class SyncState {
    kPending,   // The first LIST has not completed.
    kWatched,   // May lag behind the API server.
    kComplete,  // Contains every object, so a miss needs no live read.
  };

  explicit Store(ListOptions options) : options_(std::move(options)) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  const ListOptions& GetListOptions() const { return options_; }
  SyncState GetSyncState() const { return sync_state_.load(std::memory_order_acquire); }
  void SetSyncState(SyncState state) { sync_state_.store(state, std::memory_order_release); }

  // Adds or replaces `object`. Throws if `object` cannot be decoded, and keeps the previous version.
  virtual void Put(Value object) = 0;
  virtual void Erase(const ObjectId& id) = 0;
  // EndList erases the objects that were not Put since BeginList, so a relist never empties the store.
  virtual void BeginList() = 0;
  virtual void EndList() = 0;
  // Receives the resourceVersion of a list or a watch event, after its objects.
  virtual void SetResourceVersion(std::string_view /*resource_version*/) {}
  // Ends a batch of writes.
  virtual void Publish() {}

  // Returns an empty store of the same type, to hold the result of a live read.
  virtual std::shared_ptr<Store> CreateEmptyStore() const = 0;

 protected:
  void RequireSynced() const;

 private:
  ListOptions options_;
  std::atomic<SyncState> sync_state_ = SyncState::kPending;
};

}  // namespace usher
