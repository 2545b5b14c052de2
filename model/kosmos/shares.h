#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/kosmos/allocation.h"
#include "model/kosmos/objects.h"
#include "model/kosmos/pod_requests.h"

namespace usher::kosmos {

// With kMultiTenant, a container does not lose resources to the pods or PodScales of another namespace.
enum class Tenancy { kMultiTenant, kSingleTenant };

struct ScaleRequest {
  std::shared_ptr<const PodScale> scale;
  std::string_view name;       // The PodScale's name, owned by `scale`.
  SlaBounds bounds;            // All zero if there is no SLA.
  const PodRequests* pod;      // nullptr if the pod does not exist; otherwise it has the container.
  Amounts current_requests;    // Of the container that `scale` names.
  PerResource<bool> is_fixed;  // The resource is not resized, and therefore has no claim.
};

struct NodeState {
  std::string_view name;                     // Empty for a pod that is missing or unscheduled.
  std::optional<Amounts> allocatable;        // nullopt if the node does not exist.
  std::vector<const PodRequests*> pods;      // Every pod that is bound to the node.
  std::vector<ScaleRequest> scale_requests;  // At most one for each container, grouped by pod.
  bool has_multiple_namespaces = false;      // The unfinished `pods` are in more than one namespace.
};

struct Share {
  // Returns whether the container competes for `resource`. Otherwise its request is left unchanged.
  bool HasClaim(Resource resource) const { return floor[resource] != 0; }

  std::shared_ptr<const PodScale> scale;
  std::string_view name;
  TrackingState tracking;
  Amounts current_requests;
  Amounts capped;
  Amounts floor;
  Amounts actual;
  PerResource<bool> is_fixed;  // The resource would have a claim without ScaleRequest::is_fixed.
};

struct ResourcePool {
  int64_t allocatable = 0;
  Int128 budget = 0;  // The part of `allocatable` that is available to claims; may be negative.
  AllocationMode mode = AllocationMode::kUncontended;
};

struct NodeShares {
  // Returns the share of the PodScale `namespace_name`/`name`, or nullptr if it has none on this node.
  const Share* FindShare(std::string_view namespace_name, std::string_view name) const;
  // Returns the status and node label that the PodScale of `share` should have.
  ScaleStatus GetDesiredStatus(const Share& share) const;

  std::string node_name;
  PerResource<ResourcePool> pools;
  std::vector<Share> shares;  // In the order of NodeState::scale_requests.
};

// Divides the allocatable resources of `node` among its PodScales. Pure; the cost depends only on `node`.
NodeShares AllocateShares(const NodeState& node, Tenancy tenancy);

}  // namespace usher::kosmos
