#pragma once

#include "cache/kinds/kosmos.h"
#include "model/kosmos/settings.h"

namespace usher::kosmos {

// Allocates the resources of a node among its PodScales, from the stores and never from a stored status. A
// PodScale is ignored if it names another namespace, a missing container, or the same container as a PodScale
// whose name sorts first. Each call is linear in the node's pods, and throws StoreNotSynced before the first
// LIST.
class NodeAllocator {
 public:
  // RequireStores is for plugin factories. FromExistingStores throws unless a plugin has required the stores.
  static NodeAllocator RequireStores(StoreRegistry& stores, const KosmosSettings& settings);
  static NodeAllocator FromExistingStores(const StoreRegistry& stores, const KosmosSettings& settings);

  // Returns a copy for a server that runs the resizer if `is_enabled`. The resizer never restarts a
  // container, so a resource whose resizePolicy is RestartContainer then gets no share.
  NodeAllocator CopyWithResizer(bool is_enabled) const {
    return {scales, slas, pods, nodes, tenancy, is_enabled};
  }

  bool IsSynced() const;
  NodeShares AllocateNode(std::string_view node) const;
  // Returns the shares of the PodScales of `pod_key`. `pod` is unscheduled, or nullptr if it does not exist.
  NodeShares AllocateUnscheduledPod(std::string_view pod_key, const PodStore::ObjectPtr& pod) const;
  // Returns the shares that would result from storing `scale`. `pod` is its pod, possibly from a live read.
  NodeShares AllocateWithPodScale(const PodScaleStore::ObjectPtr& scale,
                                  const PodStore::ObjectPtr& pod) const;

  const PodScaleStore& scales;
  const SlaStore& slas;
  const PodStore& pods;
  const NodeStore& nodes;
  Tenancy tenancy;
  bool has_resizer = false;
};

}  // namespace usher::kosmos
