#include "model/kosmos/shares.h"

#include <algorithm>
#include <ranges>

namespace usher::kosmos {
namespace {

constexpr Amounts kDefaultFloors{.cpu = 5, .memory = int64_t{4} << 20};

TrackingState GetTrackingState(const PodRequests* pod, const NodeState& node) {
  if (pod == nullptr) return TrackingState::kNoPod;
  if (node.name.empty()) return TrackingState::kUnscheduled;
  if (pod->GetState() != TrackingState::kTracked) return pod->GetState();
  return node.allocatable ? TrackingState::kTracked : TrackingState::kNoNode;
}

// Returns the desired or default amount of `resource`, clamped to the SLA's bounds; 0 if neither is set.
int64_t ComputeCapped(const ScaleRequest& request, Resource resource) {
  const int64_t specified = request.scale->desired[resource];
  const int64_t desired = specified != 0 ? specified : request.bounds.defaults[resource];
  if (desired == 0) return 0;
  const int64_t raised = std::max(desired, request.bounds.minimum[resource]);
  const int64_t maximum = request.bounds.maximum[resource];
  return maximum == 0 ? raised : std::min(raised, maximum);
}

bool TracksMultipleNamespaces(const NodeState& node) {
  const PodScale* first = nullptr;
  for (const ScaleRequest& request : node.scale_requests) {
    if (GetTrackingState(request.pod, node) != TrackingState::kTracked) continue;
    if (first == nullptr) first = request.scale.get();
    if (first->GetNamespace() != request.scale->GetNamespace()) return true;
  }
  return false;
}

// What the claims on a node are protected from.
enum class Isolation {
  kNone,
  kFromOtherPods,    // The claims are of one namespace, and the node also has pods of another.
  kFromOtherClaims,  // The claims are of several namespaces.
};

Isolation GetIsolation(const NodeState& node, Tenancy tenancy) {
  if (tenancy == Tenancy::kSingleTenant) return Isolation::kNone;
  if (TracksMultipleNamespaces(node)) return Isolation::kFromOtherClaims;
  return node.has_multiple_namespaces ? Isolation::kFromOtherPods : Isolation::kNone;
}

// Returns the part of its current request that the container of `claim` still asks for.
int64_t GetHeldAmount(const Claim& claim) { return std::min(claim.current_request, claim.capped); }

// Divides `budget` among the claims of one namespace, but shrinks a container only in favor of another claim,
// never of the node's other pods: if no claim grows, or the claims hold more than `budget`, each keeps its
// amount.
Allocation AllocateWithinNamespace(Int128 budget, std::span<const Claim> claims) {
  Allocation allocation = AllocateBudget(budget, claims);
  bool has_decrease = false;
  bool has_increase = false;
  for (const auto& [claim, grant] : std::views::zip(claims, allocation.grants)) {
    has_decrease = has_decrease || grant < GetHeldAmount(claim);
    has_increase = has_increase || grant > GetHeldAmount(claim);
    budget -= GetHeldAmount(claim);
  }
  if (!has_decrease || (has_increase && budget >= 0)) return allocation;
  if (budget < 0) allocation.mode = AllocationMode::kAtFloors;
  std::ranges::transform(claims, allocation.grants.begin(), GetHeldAmount);
  return allocation;
}

// Divides `budget` among `claims`. With kFromOtherClaims, first sets their floors to the held amounts.
Allocation AllocateIsolated(Int128 budget, std::span<Claim> claims, Isolation isolation) {
  if (isolation == Isolation::kNone) return AllocateBudget(budget, claims);
  if (isolation == Isolation::kFromOtherPods) return AllocateWithinNamespace(budget, claims);
  for (Claim& claim : claims) {
    if (claim.current_request != 0) claim.floor = GetHeldAmount(claim);
  }
  return AllocateWithGuaranteedFloors(budget, claims);
}

// Returns the share of `request`. AllocateResource later sets `actual` for the resources that it claims.
Share MakeInitialShare(const ScaleRequest& request, const NodeState& node) {
  Share share{.scale = request.scale,
              .name = request.name,
              .tracking = GetTrackingState(request.pod, node),
              .current_requests = request.current_requests};
  for (const Resource resource : kResources) {
    const int64_t capped = ComputeCapped(request, resource);
    share.capped[resource] = capped != 0 ? capped : share.current_requests[resource];
    if (capped == 0 || share.tracking != TrackingState::kTracked) continue;
    share.is_fixed[resource] = request.is_fixed[resource];
    if (share.is_fixed[resource]) continue;
    const int64_t floor = request.bounds.minimum[resource];
    share.floor[resource] = std::min(floor != 0 ? floor : kDefaultFloors[resource], capped);
  }
  share.actual = node.name.empty() ? share.capped : share.current_requests;
  return share;
}

// Returns the sum of the current requests of the pods on `node`, including the tracked containers.
PerResource<Int128> SumRequests(const NodeState& node) {
  PerResource<Int128> total;
  for (const PodRequests* pod : node.pods) {
    if (pod->GetState() == TrackingState::kFinished) continue;
    const Amounts effective = pod->GetEffectiveRequests();
    for (const Resource resource : kResources) total[resource] += effective[resource];
  }
  // A tracked pod counts as running; otherwise init containers would make the budget depend on its share.
  const PodRequests* previous = nullptr;
  for (const ScaleRequest& request : node.scale_requests) {
    if (request.pod == previous || GetTrackingState(request.pod, node) != TrackingState::kTracked) continue;
    previous = request.pod;
    const Amounts effective = request.pod->GetEffectiveRequests();
    const PerResource<Int128> running = request.pod->GetRunningRequests();
    for (const Resource resource : kResources) total[resource] += running[resource] - effective[resource];
  }
  return total;
}

ResourcePool AllocateResource(Resource resource, int64_t allocatable, Int128 requested, Isolation isolation,
                              std::vector<Share>& shares) {
  ResourcePool pool{.allocatable = allocatable, .budget = allocatable - requested};
  std::vector<Claim> claims;
  claims.reserve(shares.size());
  for (const Share& share : shares) {
    if (!share.HasClaim(resource)) continue;
    claims.push_back({share.capped[resource], share.floor[resource], share.current_requests[resource]});
    pool.budget += share.current_requests[resource];
  }
  const Allocation allocation = AllocateIsolated(pool.budget, claims, isolation);
  pool.mode = allocation.mode;
  size_t index = 0;
  for (Share& share : shares) {
    if (!share.HasClaim(resource)) continue;
    share.floor[resource] =
        allocation.mode == AllocationMode::kAtFloors ? allocation.grants[index] : claims[index].floor;
    share.actual[resource] = allocation.grants[index++];
  }
  return pool;
}

}  // namespace

const Share* NodeShares::FindShare(std::string_view namespace_name, std::string_view name) const {
  const auto found = std::ranges::find_if(shares, [&](const Share& share) {
    return share.name == name && share.scale->GetNamespace() == namespace_name;
  });
  return found == shares.end() ? nullptr : &*found;
}

ScaleStatus NodeShares::GetDesiredStatus(const Share& share) const {
  ScaleStatus status{.capped = share.capped, .actual = share.actual};
  if (!node_name.empty() && IsLabelValue(node_name)) status.node_label = node_name;
  return status;
}

NodeShares AllocateShares(const NodeState& node, Tenancy tenancy) {
  NodeShares result{.node_name = std::string(node.name)};
  result.shares.reserve(node.scale_requests.size());
  for (const ScaleRequest& request : node.scale_requests)
    result.shares.push_back(MakeInitialShare(request, node));
  if (!node.allocatable) return result;
  const PerResource<Int128> requested = SumRequests(node);
  const Isolation isolation = GetIsolation(node, tenancy);
  for (const Resource resource : kResources) {
    result.pools[resource] = AllocateResource(resource, (*node.allocatable)[resource], requested[resource],
                                              isolation, result.shares);
  }
  return result;
}

}  // namespace usher::kosmos
