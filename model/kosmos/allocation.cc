#include "model/kosmos/allocation.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace usher::kosmos {
namespace {

Int128 SumField(std::span<const Claim> claims, int64_t Claim::* field) {
  return std::ranges::fold_left(claims | std::views::transform(field), Int128{0}, std::plus());
}

std::vector<int64_t> CollectField(std::span<const Claim> claims, int64_t Claim::* field) {
  return claims | std::views::transform(field) | std::ranges::to<std::vector>();
}

int64_t ComputeGrant(int64_t weight, Int128 budget, Int128 total_weight) {
  return static_cast<int64_t>(weight * budget / total_weight);
}

// Raising a claim to its floor only lowers the other grants. In descending order of floor / capped, the
// raised claims therefore come first, and one pass finds them all.
std::vector<int64_t> AllocateAboveFloors(Int128 budget, std::span<const Claim> claims) {
  auto order = std::views::iota(0UZ, claims.size()) | std::ranges::to<std::vector>();
  std::ranges::sort(order, [&](size_t a, size_t b) {
    return Int128{claims[a].floor} * claims[b].capped > Int128{claims[b].floor} * claims[a].capped;
  });
  Int128 total_capped = SumField(claims, &Claim::capped);
  std::vector<int64_t> grants(claims.size());
  for (const size_t index : order) {
    const Claim& claim = claims[index];
    grants[index] = ComputeGrant(claim.capped, budget, total_capped);
    if (grants[index] >= claim.floor) continue;
    grants[index] = claim.floor;
    budget -= claim.floor;
    total_capped -= claim.capped;
  }
  return grants;
}

}  // namespace

Allocation AllocateBudget(Int128 budget, std::span<const Claim> claims) {
  if (claims.empty() || SumField(claims, &Claim::capped) <= budget)
    return {AllocationMode::kUncontended, CollectField(claims, &Claim::capped)};
  const Int128 floors = SumField(claims, &Claim::floor);
  if (floors <= budget) return {AllocationMode::kProportional, AllocateAboveFloors(budget, claims)};
  if (budget > 0) {
    std::vector<int64_t> grants = CollectField(claims, &Claim::floor);
    for (int64_t& grant : grants) grant = ComputeGrant(grant, budget, floors);
    if (std::ranges::min(grants) > 0) return {AllocationMode::kBelowFloors, std::move(grants)};
  }
  return {AllocationMode::kExhausted, CollectField(claims, &Claim::current_request)};
}

Allocation AllocateWithGuaranteedFloors(Int128 budget, std::span<const Claim> claims) {
  if (budget > 0 && SumField(claims, &Claim::floor) > budget)
    return {AllocationMode::kAtFloors, CollectField(claims, &Claim::floor)};
  return AllocateBudget(budget, claims);
}

}  // namespace usher::kosmos
