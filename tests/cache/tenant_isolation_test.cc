// Applies random writes of the namespace `neighbor` to a node that it shares with the namespace `owner`.
#include <algorithm>
#include <map>
#include <string>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "cache/kinds/node_allocator.h"
#include "tests/support/integer_generators.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

// A node whose stores are written directly. All amounts are bytes of memory.
class SimulatedNode {
 public:
  explicit SimulatedNode(int64_t allocatable) {
    for (Store* store : std::initializer_list<Store*>{&scales_, &slas_, &pods_, &nodes_})
      store->SetSyncState(Store::SyncState::kComplete);
    PutObject(nodes_, "", "worker", {{"status", {{"allocatable", {{"memory", allocatable}}}}}});
  }

  void PutPod(const std::string& namespace_name, const std::string& name, int64_t request,
              const std::string& phase = "Running") {
    const json amounts = {{"cpu", "1"}, {"memory", request}};
    const json container = {{"name", "app"}, {"resources", {{"requests", amounts}, {"limits", amounts}}}};
    PutObject(pods_, namespace_name, name,
              {{"spec", {{"nodeName", "worker"}, {"containers", json::array({container})}}},
               {"status", {{"phase", phase}}}});
  }

  // Writes the PodScale of the pod `name`, and an SLA of the same name.
  void PutPodScale(const std::string& namespace_name, const std::string& name, int64_t desired,
                   int64_t minimum) {
    PutObject(slas_, namespace_name, name, {{"spec", {{"minResources", {{"memory", minimum}}}}}});
    PutObject(scales_, namespace_name, name,
              {{"spec",
                {{"namespace", namespace_name},
                 {"pod", name},
                 {"container", "app"},
                 {"serviceLevelAgreement", name},
                 {"desired", {{"memory", desired}}}}}});
  }

  // Applies one random write to a pod, PodScale or SLA of `neighbor`, with amounts up to `max_amount`.
  void ApplyNeighborWrite(int64_t max_amount) {
    const std::string name = "pod-" + std::to_string(GenerateInRange(1, 2));
    const int64_t amount = GenerateInRange(1, std::max<int64_t>(1, max_amount >> GenerateInRange(0, 12)));
    const int64_t operation = GenerateInRange(0, 7);
    if (operation <= 2) PutPod("neighbor", name, amount);
    if (operation == 3 || operation == 4)
      PutPodScale("neighbor", name, amount, GenerateInRange(0, max_amount));
    if (operation == 5) PutPod("neighbor", name, amount, "Failed");
    if (operation == 6) pods_.Erase(ObjectId("neighbor", name));
    if (operation == 7) scales_.Erase(ObjectId("neighbor", name));
  }

  // Resizes every tracked container, like the resizer, and returns the shares that it applied.
  std::vector<kosmos::Share> ResizeContainers() {
    const kosmos::NodeAllocator allocator{scales_, slas_, pods_, nodes_, kosmos::Tenancy::kMultiTenant};
    std::vector<kosmos::Share> shares = allocator.AllocateNode("worker").shares;
    std::erase_if(
        shares, [](const kosmos::Share& share) { return share.tracking != kosmos::TrackingState::kTracked; });
    for (const kosmos::Share& share : shares)
      PutPod(std::string(share.scale->GetNamespace()), std::string(share.name), share.actual.memory);
    return shares;
  }

 private:
  static void PutObject(Store& store, const std::string& namespace_name, const std::string& name,
                        json object) {
    object["metadata"] = {{"namespace", namespace_name}, {"name", name}};
    store.Put(ToDocument(object).GetRoot());
  }

  kosmos::PodScaleStore scales_;
  kosmos::SlaStore slas_;
  kosmos::PodStore pods_;
  kosmos::NodeStore nodes_;
};

// The effect of one run of the resizer on the containers of `owner`.
struct OwnerChange {
  explicit OwnerChange(const std::vector<kosmos::Share>& shares) {
    for (const kosmos::Share& share : shares) {
      if (share.scale->GetNamespace() != "owner") {
        is_neighbor_tracked = true;
        continue;
      }
      const int64_t difference = share.actual.memory - share.current_requests.memory;
      (difference < 0 ? lost : gained) += std::abs(difference);
    }
  }

  int64_t lost = 0;
  int64_t gained = 0;
  bool is_neighbor_tracked = false;
};

struct IsolationScenario {
  // Starts from a settled node with `container_count` containers of `owner`.
  explicit IsolationScenario(int64_t container_count) {
    for (int64_t index = 0; index < container_count; ++index) {
      const std::string name = "pod-" + std::to_string(index);
      const int64_t desired = GenerateInRange(allocatable / 8, allocatable);
      node.PutPod("owner", name, 1);
      node.PutPodScale("owner", name, desired, GenerateInRange(0, desired));
    }
    node.ResizeContainers();
  }

  OwnerChange ApplyWriteAndResize() {
    node.ApplyNeighborWrite(2 * allocatable);
    return OwnerChange(node.ResizeContainers());
  }

  static constexpr int kWriteCount = 12;
  int64_t allocatable =
      GenerateInRange(0, 1) == 0 ? GenerateInRange(100, 4000) : GenerateInRange(1 << 30, int64_t{1} << 36);
  SimulatedNode node{allocatable};
};

RC_GTEST_PROP(TenantIsolation, NeverShrinksContainerOfAnotherNamespace, ()) {
  IsolationScenario scenario(1);
  for (int i = 0; i < IsolationScenario::kWriteCount; ++i) {
    const OwnerChange change = scenario.ApplyWriteAndResize();
    RC_ASSERT(change.lost == 0);
  }
}

// The containers of one namespace are rebalanced among themselves once no other namespace is tracked. Only
// rounding can then reduce their total.
RC_GTEST_PROP(TenantIsolation, ShrinksContainerOnlyInFavorOfItsOwnNamespace, ()) {
  const int64_t container_count = GenerateInRange(2, 4);
  IsolationScenario scenario(container_count);
  bool has_tracked_neighbor = false;
  for (int i = 0; i < IsolationScenario::kWriteCount; ++i) {
    const OwnerChange change = scenario.ApplyWriteAndResize();
    has_tracked_neighbor = has_tracked_neighbor || change.is_neighbor_tracked;
    if (change.lost == 0) continue;
    RC_ASSERT(has_tracked_neighbor && !change.is_neighbor_tracked);
    RC_ASSERT(change.lost - change.gained < container_count);
  }
}

TEST(TenantIsolation, KeepsRequestsWhenNeighborTakesRoundingRemainder) {
  SimulatedNode node(1000);
  for (const auto& [name, desired] :
       std::map<std::string, int64_t>{{"large", 900}, {"small", 101}, {"tiny", 3}}) {
    node.PutPod("owner", name, 1);
    node.PutPodScale("owner", name, desired, 1);
  }
  // The shares are 896, 100 and 2; of a budget of 998 they would be 894, 100 and 2.
  ASSERT_EQ(OwnerChange(node.ResizeContainers()).gained, 998 - 3);
  node.PutPod("neighbor", "remainder", 2);
  EXPECT_EQ(OwnerChange(node.ResizeContainers()).lost, 0);
}

}  // namespace
}  // namespace usher::test
