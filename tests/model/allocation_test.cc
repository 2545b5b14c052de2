#include "model/kosmos/allocation.h"

#include <numeric>
#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/integer_generators.h"

namespace usher::test {
namespace {

using kosmos::AllocateBudget;
using kosmos::Allocation;
using kosmos::AllocationMode;
using kosmos::Claim;

TEST(AllocateBudget, ReturnsExpectedModeAndGrants) {
  constexpr int64_t kGi = int64_t{1} << 30;
  constexpr int64_t kMax = kMaxInt64;
  const struct {
    std::string name;
    int64_t budget;
    std::vector<Claim> claims;
    AllocationMode expected_mode;
    std::vector<int64_t> expected_grants;
  } cases[] = {
      {"no claims, no budget", -5, {}, AllocationMode::kUncontended, {}},
      {"an exact fit", 700, {{300, 5, 1}, {400, 5, 1}}, AllocationMode::kUncontended, {300, 400}},
      {"demand exceeds budget by one",
       699,
       {{300, 5, 1}, {400, 5, 1}},
       AllocationMode::kProportional,
       {299, 399}},
      {"whole bytes",
       kGi,
       {3, {kGi, 5, 1}},
       AllocationMode::kProportional,
       std::vector<int64_t>(3, 357'913'941)},
      {"cascading floors",
       100,
       {{100, 30, 1}, {50, 30, 1}, {150, 5, 1}},
       AllocationMode::kProportional,
       {30, 30, 40}},
      {"floors equal budget", 100, {{90, 60, 1}, {900, 40, 1}}, AllocationMode::kProportional, {60, 40}},
      {"floors exceed budget", 50, {{90, 60, 1}, {900, 40, 1}}, AllocationMode::kBelowFloors, {30, 20}},
      {"a share of zero", 50, {{900, 900, 7}, {5, 5, 8}}, AllocationMode::kExhausted, {7, 8}},
      {"no budget", 0, {{1, 1, 9}}, AllocationMode::kExhausted, {9}},
      {"sum exceeds 64 bits", kMax, {2, {kMax, 5, 1}}, AllocationMode::kProportional, {kMax / 2, kMax / 2}},
  };
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.name);
    const Allocation allocation = AllocateBudget(test_case.budget, test_case.claims);
    EXPECT_EQ(allocation.mode, test_case.expected_mode);
    EXPECT_EQ(allocation.grants, test_case.expected_grants);
  }
}

struct AllocationInput {
  AllocationInput() {
    for (int64_t count = GenerateInRange(1, 8); count > 0; --count) {
      const int64_t capped = GenerateInRange(1, magnitude);
      claims.push_back({capped, GenerateInRange(1, std::max<int64_t>(1, capped / GenerateInRange(1, 9))),
                        GenerateInRange(1, magnitude)});
    }
  }

  int64_t magnitude = GenerateMagnitude();
  int64_t budget = GenerateInRange(0, magnitude);
  std::vector<Claim> claims;
};

// The reference algorithm: fixes one random grant that is below its floor at that floor, and repeats.
std::vector<int64_t> AllocateIteratively(const AllocationInput& input) {
  const std::vector<Claim>& claims = input.claims;
  std::set<size_t> pinned;
  while (true) {
    Int128 remaining_budget = input.budget;
    Int128 total_demand = 0;
    for (size_t i = 0; i < claims.size(); ++i) {
      remaining_budget -= pinned.contains(i) ? claims[i].floor : 0;
      total_demand += pinned.contains(i) ? 0 : claims[i].capped;
    }
    std::vector<int64_t> grants;
    std::vector<size_t> below_floor;
    for (size_t i = 0; i < claims.size(); ++i) {
      grants.push_back(pinned.contains(i)
                           ? claims[i].floor
                           : static_cast<int64_t>(claims[i].capped * remaining_budget / total_demand));
      if (grants[i] < claims[i].floor) below_floor.push_back(i);
    }
    if (below_floor.empty()) return grants;
    pinned.insert(*rc::gen::elementOf(below_floor));
  }
}

TEST(AllocateBudget, GeneratedInputsCoverEveryMode) {
  std::set<AllocationMode> seen_modes;
  EXPECT_TRUE(rc::check([&] {
    const AllocationInput input;
    seen_modes.insert(AllocateBudget(input.budget, input.claims).mode);
  }));
  EXPECT_EQ(seen_modes.size(), 4);
}

RC_GTEST_PROP(AllocateBudget, StaysWithinBudgetAndClaimBounds, ()) {
  const AllocationInput input;
  const Allocation allocation = AllocateBudget(input.budget, input.claims);
  RC_PRE(allocation.mode != AllocationMode::kExhausted);
  const bool fits =
      std::accumulate(allocation.grants.begin(), allocation.grants.end(), Int128{0}) <= input.budget;
  RC_ASSERT(fits);
  for (size_t i = 0; i < input.claims.size(); ++i) {
    RC_ASSERT(allocation.grants[i] >=
              (allocation.mode == AllocationMode::kBelowFloors ? 1 : input.claims[i].floor));
    RC_ASSERT(allocation.grants[i] <= input.claims[i].capped);
  }
}

RC_GTEST_PROP(AllocateBudget, MatchesIterativeAlgorithmInAnyOrder, ()) {
  const AllocationInput input;
  const Allocation allocation = AllocateBudget(input.budget, input.claims);
  RC_PRE(allocation.mode == AllocationMode::kProportional);
  RC_ASSERT(allocation.grants == AllocateIteratively(input));
}

}  // namespace
}  // namespace usher::test
