#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cache/indexed_store.h"
#include "cache/live_reads.h"
#include "cache/peer_store.h"

namespace usher {

// Reads stores for one run of a review, and records a ReadRequest for each read that only the API server can
// serve. While such a read is pending, the method returns nullptr; the caller continues as if the object did
// not exist, and the pipeline discards the run's result. Not thread-safe.
class CacheReader {
 public:
  // `live_reads` holds the results of the review's earlier runs, and must outlive the reader. So must
  // `peer_view`, which is nullptr outside a coordinated review.
  CacheReader(const LiveReads& live_reads, PeerView* peer_view)
      : live_reads_(live_reads), peer_view_(peer_view) {}

  // Returns the object `name` in `namespace_name` ("" if cluster-scoped), or nullptr if it does not exist. A
  // miss in `store` is confirmed by a live read.
  template <class Projection>
  IndexedStore<Projection>::ObjectPtr Find(const IndexedStore<Projection>& store,
                                           std::string_view namespace_name, std::string_view name) {
    const ObjectId id(namespace_name, name);
    if (store.GetSyncState() != Store::SyncState::kPending) {
      auto object = store.Find(id.GetKey());
      if (object != nullptr || store.GetSyncState() == Store::SyncState::kComplete) return object;
    }
    if (name.empty()) return nullptr;
    const auto* result = ReadLive(store, NarrowListOptions(store.GetListOptions(), namespace_name, name));
    return result == nullptr ? nullptr : result->Find(id.GetKey());
  }

  // Returns the objects `name` of all namespaces, from a `store` that is indexed by name. A miss in `store`
  // is confirmed by a live read.
  template <class Projection>
  std::shared_ptr<const typename IndexedStore<Projection>::ObjectList> ListByName(
      const IndexedStore<Projection>& store, std::string_view name) {
    if (store.GetSyncState() != Store::SyncState::kPending) {
      auto objects = store.ListByIndex(name);
      if (!objects->empty() || store.GetSyncState() == Store::SyncState::kComplete) return objects;
    }
    const auto* result = ReadLive(store, NarrowListOptions(store.GetListOptions(), {}, name));
    return result == nullptr ? nullptr : result->ListByIndex(name);
  }

  // Returns the contents of `store` as of a LIST that began after the request arrived, limited to
  // `namespace_name` unless that is empty. The result is valid until the review ends.
  template <class Projection>
  const IndexedStore<Projection>* List(const IndexedStore<Projection>& store,
                                       std::string_view namespace_name = {}) {
    if (store.GetSyncState() == Store::SyncState::kComplete) return &store;
    return ReadLive(store, NarrowListOptions(store.GetListOptions(), namespace_name, {}));
  }

  // Returns the result of a live LIST of `store` with `label_selector`. `store` must not be complete.
  template <class Projection>
  const IndexedStore<Projection>* ListWithLabels(const IndexedStore<Projection>& store,
                                                 std::string label_selector) {
    ListOptions options = store.GetListOptions();
    options.label_selector = std::move(label_selector);
    return ReadLive(store, std::move(options));
  }

  // Returns the objects of `resource` that have `index_key`, or nullopt while the read is pending. In the
  // server, the result reflects every write that any replica has admitted, and the write under review is
  // recorded for later reviews.
  template <class Projection>
  std::optional<typename PeerStore<Projection>::ObjectList> ListPeers(const PeerStore<Projection>& store,
                                                                      std::string_view index_key,
                                                                      const ApiResource& resource) {
    if (store.GetSyncState() == Store::SyncState::kComplete) return store.ListByIndex(index_key);
    ListOptions options = store.GetListOptions();
    options.resource = resource;
    const PeerStore<Projection>* source = ReadLive(store, std::move(options));
    if (source == nullptr) return std::nullopt;
    auto peers = source->ListByIndex(index_key);
    if (peer_view_ != nullptr) source->ApplyPendingWrites(*peer_view_, resource, index_key, peers);
    return peers;
  }
  template <class Projection>
  auto ListPeers(const PeerStore<Projection>& store, std::string_view index_key) {
    return ListPeers(store, index_key, store.GetListOptions().resource);
  }

  // Marks the result as one that a concurrent write of a peer may soon change, so that the server waits
  // briefly.
  void AwaitPeer() { awaits_peer_ = true; }
  bool IsAwaitingPeer() const { return awaits_peer_; }

  // Returns the reads that must be executed before the review runs again.
  std::vector<ReadRequest>& GetReadRequests() { return read_requests_; }

 private:
  static ListOptions NarrowListOptions(ListOptions options, std::string_view namespace_name,
                                       std::string_view name) {
    if (!namespace_name.empty()) options.namespace_name = namespace_name;
    if (!name.empty()) options.name = name;
    return options;
  }

  // `StoreType` is an instance of one of the store templates, each of whose CreateEmptyStore returns its
  // own type.
  template <class StoreType>
  const StoreType* ReadLive(const StoreType& store, ListOptions options) {
    ReadRequest request{&store, std::move(options)};
    const bool is_coordinated = peer_view_ != nullptr && request.options.conflict_domain != nullptr;
    const Store* result = is_coordinated ? peer_view_->FindStore(request) : live_reads_.Find(request);
    if (result == nullptr) read_requests_.push_back(std::move(request));
    return static_cast<const StoreType*>(result);
  }

  const LiveReads& live_reads_;
  PeerView* const peer_view_;
  bool awaits_peer_ = false;
  std::vector<ReadRequest> read_requests_;
};

}  // namespace usher
