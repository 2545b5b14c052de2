#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/apimachinery/quantity.h"

namespace usher::kosmos {

// One container's claim on one resource of a node.
struct Claim {
  int64_t capped;  // The desired quantity, clamped to the SLA's bounds.
  int64_t floor;   // From 1 to `capped`.
  int64_t current_request;
};

enum class AllocationMode {
  kUncontended,   // Each claim gets `capped`.
  kProportional,  // In proportion to `capped`, but at least `floor`.
  kBelowFloors,   // In proportion to `floor`, because the floors exceed the budget.
  kAtFloors,      // Each claim gets `floor`, although the floors exceed the budget.
  kExhausted,     // A claim would get zero, so each keeps `current_request`.
};

struct Allocation {
  AllocationMode mode = AllocationMode::kUncontended;
  std::vector<int64_t> grants;  // One for each claim. The order of the claims does not affect the values.
};

// Divides `budget`, at most 2^63-1, among `claims`. Grants are rounded down; the remainder is not allocated.
Allocation AllocateBudget(Int128 budget, std::span<const Claim> claims);

// Like AllocateBudget, but grants no claim less than its floor, even if the grants then exceed `budget`.
Allocation AllocateWithGuaranteedFloors(Int128 budget, std::span<const Claim> claims);

}  // namespace usher::kosmos
