#include "model/kosmos/shares.h"

#include <deque>
#include <numeric>
#include <random>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/integer_generators.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

using kosmos::NodeShares;
using kosmos::PodRequests;
using kosmos::Share;

constexpr kosmos::Resource kResource = kosmos::Resource::kMemory;

int64_t GenerateAmountOrZero(int64_t max) { return GenerateInRange(0, 2) == 0 ? 0 : GenerateInRange(1, max); }

json MakeGuaranteedContainer(const std::string& name, int64_t memory) {
  const json resources = {{"cpu", "1"}, {"memory", memory}};
  return {{"name", name}, {"resources", {{"requests", resources}, {"limits", resources}}}};
}

// A pod with one PodScale.
struct Tenant {
  Tenant(int64_t magnitude, int64_t namespace_count)
      : namespace_name("team-" + std::to_string(GenerateInRange(1, namespace_count))),
        request(GenerateInRange(1, magnitude / 2)),
        init_request(GenerateInRange(1, magnitude)),
        desired(GenerateAmountOrZero(magnitude)),
        bounds{.defaults = {.memory = GenerateAmountOrZero(magnitude)},
               .minimum = {.memory = GenerateAmountOrZero(magnitude / 2)},
               .maximum = {.memory = GenerateAmountOrZero(magnitude)}} {}

  std::string namespace_name;
  int64_t request;
  int64_t init_request;
  int64_t desired;
  kosmos::SlaBounds bounds;
};

struct SharedNode {
  SharedNode() {
    const int64_t namespace_count = GenerateInRange(1, 2);
    for (int64_t count = GenerateInRange(1, 5); count > 0; --count)
      tenants.emplace_back(magnitude, namespace_count);
  }

  NodeShares ComputeShares() const {
    std::deque<PodRequests> pods;
    kosmos::NodeState state{.name = "worker",
                            .allocatable = kosmos::Amounts{.cpu = 1, .memory = allocatable}};
    for (const Tenant& tenant : tenants) {
      const json pod = {{"spec",
                         {{"containers", {MakeGuaranteedContainer("app", tenant.request)}},
                          {"initContainers", {MakeGuaranteedContainer("migrate", tenant.init_request)}}}}};
      const json scale = {{"metadata", {{"namespace", tenant.namespace_name}}},
                          {"spec", {{"container", "app"}, {"desired", {{"memory", tenant.desired}}}}}};
      state.pods.push_back(&pods.emplace_back(ToDocument(pod).GetRoot()));
      state.scale_requests.push_back({std::make_shared<kosmos::PodScale>(ToDocument(scale).GetRoot()), "",
                                      tenant.bounds, &pods.back(),
                                      pods.back().FindContainerRequests("app").value().amounts});
    }
    return kosmos::AllocateShares(state, kosmos::Tenancy::kMultiTenant);
  }

  std::vector<int64_t> GetActualAmounts() const {
    std::vector<int64_t> actuals;
    for (const Share& share : ComputeShares().shares) actuals.push_back(share.actual[kResource]);
    return actuals;
  }

  void ResizeAll() {
    const std::vector<int64_t> actuals = GetActualAmounts();
    for (size_t i = 0; i < tenants.size(); ++i) tenants[i].request = actuals[i];
  }

  bool IsExhausted() const {
    return ComputeShares().pools[kResource].mode == kosmos::AllocationMode::kExhausted;
  }
  bool IsAboveBudget() const {
    return IsExhausted() || ComputeShares().pools[kResource].mode == kosmos::AllocationMode::kAtFloors;
  }

  int64_t magnitude = GenerateMagnitude();
  int64_t allocatable = GenerateInRange(magnitude / 4, magnitude);
  std::vector<Tenant> tenants;
};

RC_GTEST_PROP(AllocateShares, NeverExceedsAllocatable, ()) {
  const SharedNode node;
  const NodeShares result = node.ComputeShares();
  RC_PRE(!node.IsAboveBudget());
  RC_PRE(std::ranges::any_of(result.shares, [](const Share& share) { return share.HasClaim(kResource); }));
  Int128 total = 0;
  for (const Share& share : result.shares) {
    RC_ASSERT(share.actual[kResource] > 0);
    RC_ASSERT(share.actual[kResource] <= share.capped[kResource]);
    total += share.actual[kResource];
  }
  const bool fits = total <= node.allocatable;
  RC_ASSERT(fits);
}

RC_GTEST_PROP(AllocateShares, IsMonotonicInDesiredAmount, ()) {
  SharedNode original;
  original.tenants[0].desired = GenerateInRange(1, original.magnitude);
  SharedNode increased = original;
  increased.tenants[0].desired = GenerateInRange(original.tenants[0].desired, original.magnitude);
  RC_PRE(!original.IsAboveBudget() && !increased.IsAboveBudget());
  RC_ASSERT(increased.GetActualAmounts()[0] >= original.GetActualAmounts()[0]);
}

RC_GTEST_PROP(AllocateShares, IsIndependentOfRequestOrder, (unsigned seed)) {
  const SharedNode node;
  std::vector<int64_t> expected = node.GetActualAmounts();
  SharedNode shuffled = node;
  std::ranges::shuffle(shuffled.tenants, std::mt19937(seed));
  std::ranges::shuffle(expected, std::mt19937(seed));
  RC_ASSERT(shuffled.GetActualAmounts() == expected);
}

RC_GTEST_PROP(AllocateShares, IsStableWhenSomePodsAreResized, ()) {
  SharedNode node;
  const std::vector<int64_t> actuals = node.GetActualAmounts();
  for (size_t i = 0; i < actuals.size(); ++i) {
    if (GenerateInRange(0, 1) == 1) node.tenants[i].request = actuals[i];
  }
  RC_ASSERT(node.GetActualAmounts() == actuals);
}

RC_GTEST_PROP(AllocateShares, PreservesCurrentRequestsOnMultiTenantNode, ()) {
  const SharedNode node;
  RC_PRE(std::ranges::count(node.tenants, node.tenants[0].namespace_name, &Tenant::namespace_name) !=
         std::ssize(node.tenants));
  const NodeShares result = node.ComputeShares();
  for (const Share& share : result.shares) {
    RC_ASSERT(share.actual[kResource] >=
              std::min(share.current_requests[kResource], share.capped[kResource]));
  }
}

RC_GTEST_PROP(PodRequests, RoundTripsNodeNameAndRequests, ()) {
  const std::string node(GenerateInRange(0, 300), 'n');
  const int64_t first = GenerateInRange(1, GenerateMagnitude());
  const int64_t second = GenerateInRange(1, GenerateMagnitude());
  const json containers = {MakeGuaranteedContainer("a", first), MakeGuaranteedContainer("ab", second)};
  const PodRequests pod(ToDocument({{"spec", {{"nodeName", node}, {"containers", containers}}}}).GetRoot());
  RC_ASSERT(std::string(pod.GetNodeName()) == node);
  RC_ASSERT(pod.FindContainerRequests("a")->amounts.memory == first);
  RC_ASSERT(pod.FindContainerRequests("ab")->amounts.memory == second);
  RC_ASSERT(!pod.FindContainerRequests("b").has_value());
  RC_ASSERT(pod.GetEffectiveRequests().cpu == 2000);
  RC_ASSERT(pod.GetEffectiveRequests().memory == first + std::min(second, kMaxInt64 - first));
  const bool sums_exactly = pod.GetRunningRequests().memory == Int128{first} + second;
  RC_ASSERT(sums_exactly);
}

}  // namespace
}  // namespace usher::test
