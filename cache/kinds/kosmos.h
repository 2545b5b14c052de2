#pragma once

// Stores of KOSMOS's resources and the related pods, nodes and Services. They are watched only if KOSMOS's
// CRDs are installed.

#include "cache/cache_reader.h"
#include "cache/store_registry.h"
#include "model/kosmos/shares.h"

namespace usher::kosmos {

// Indexed by PodScale::pod_key.
struct PodScaleStore : IndexedStore<PodScale> {
  PodScaleStore();
};

// Both stores are indexed by namespace.
struct SlaStore : IndexedStore<Sla> {
  SlaStore();
};
struct ServiceStore : IndexedStore<Service> {
  ServiceStore();
};

// Indexed by node name.
struct PodStore : IndexedStore<PodRequests> {
  PodStore();
};

struct NodeStore : IndexedStore<NodeAllocatable> {
  NodeStore();
};

// Returns the pod that `scale` names, or nullptr if that pod does not exist or is in another namespace. A
// cache miss causes a live read.
PodStore::ObjectPtr FindPod(CacheReader& reader, const PodStore& pods, const PodScale& scale);

}  // namespace usher::kosmos
