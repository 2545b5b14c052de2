#include "controllers/kosmos/node_reconciler.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/fake_api_client.h"
#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

// One PodScale that desires 2 CPUs for a pod on a node with 4. No patch reaches the stores.
class NodeReconcilerTest : public testing::Test {
 protected:
  NodeReconcilerTest() {
    PutNode("4");
    PutPod("worker");
    PutPodScale("2");
    for (Store* store : std::vector<Store*>{&scales, &slas, &pods, &nodes})
      store->SetSyncState(Store::SyncState::kWatched);
  }

  static void PutObject(Store& store, const std::string& yaml) {
    store.Put(ToDocument(ParseYamlAsJson(yaml)).GetRoot());
  }

  void PutPodScale(const std::string& cpu) {
    PutObject(scales, R"(
      metadata: {name: web, namespace: team, resourceVersion: "7"}
      spec: {namespace: team, pod: web, container: app, serviceLevelAgreement: gold, desired: {cpu: ')" +
                          cpu + "'}}");
  }

  void PutNode(const std::string& cpu) {
    PutObject(nodes, "{metadata: {name: worker}, status: {allocatable: {memory: 8Gi, cpu: '" + cpu + "'}}}");
  }

  void PutPod(const std::string& node_name) {
    PutObject(pods, R"(
      metadata: {name: web, namespace: team}
      spec:
        containers: [{name: app, resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: 500m, memory: 1Gi}}}]
        nodeName: ')" + node_name +
                        "'");
  }

  void StartReconciler(kosmos::ReconcileFunction function = kosmos::RebalancePodScales) {
    reconciler.emplace(
        kosmos::NodeAllocator{scales, slas, pods, nodes, kosmos::Tenancy::kSingleTenant}, notifier,
        std::vector{function},
        kosmos::ControllerClients{api, recorder, RegisterMetric(registry, "usher_podscale_writes_total")});
  }

  // Waits until the last patch contains `expected_yaml`.
  void WaitForPatch(const std::string& expected_yaml) const {
    WaitUntil("a patch with " + expected_yaml, [&] {
      const std::vector<ApiRequest> requests = api.GetRequests();
      return !requests.empty() &&
             FindMismatches(ParseYamlAsJson(expected_yaml), json::parse(requests.back().body)).empty();
    });
  }

  kosmos::PodScaleStore scales;
  kosmos::SlaStore slas;
  kosmos::PodStore pods;
  kosmos::NodeStore nodes;
  ChangeNotifier notifier;
  FakeApiClient api;
  FakeApiClient event_api;
  EventRecorder recorder{event_api};
  prometheus::Registry registry;
  std::optional<kosmos::NodeReconciler> reconciler;
};

TEST_F(NodeReconcilerTest, ReconcilesExistingPodScalesAndResendsUnobservedWrite) {
  StartReconciler();
  WaitForPatch("{metadata: {resourceVersion: '7'}, status: {actual: {cpu: '2'}}}");
  WaitUntil("a second patch", [&] { return api.GetRequests().size() >= 2; });
  EXPECT_EQ(api.GetRequests()[0].target,
            "/apis/systemautoscaler.polimi.it/v1beta1/namespaces/team/podscales/web");
  EXPECT_EQ(api.GetRequests()[1].body, api.GetRequests()[0].body);
}

// RecordShare sends no patch, so no retry is scheduled and only a store change can trigger a reconcile.
std::atomic<int64_t> last_actual_millicores;
std::atomic<bool> last_share_has_node;

void RecordShare(const kosmos::NodeShares& node, kosmos::ReconcileContext& /*context*/) {
  if (node.shares.empty()) return;
  last_share_has_node = !node.node_name.empty();
  last_actual_millicores = node.shares[0].actual.cpu;
}

TEST_F(NodeReconcilerTest, ReconcilesWhenPodNodeSlaOrPodScaleChanges) {
  const auto wait_for_share = [](int64_t millicores, bool has_node = true) {
    WaitUntil(fmt::format("a share of {}m", millicores),
              [&] { return last_actual_millicores == millicores && last_share_has_node == has_node; });
  };
  PutPod("");
  StartReconciler(RecordShare);
  wait_for_share(2000, /*has_node=*/false);
  PutPod("worker");
  wait_for_share(2000);
  PutNode("1500m");
  wait_for_share(1500);
  PutObject(slas, "{metadata: {name: gold, namespace: team}, spec: {maxResources: {cpu: '1'}}}");
  wait_for_share(1000);
  PutPodScale("700m");
  wait_for_share(700);
}

TEST_F(NodeReconcilerTest, DefersReconcileUntilStoresAreSynced) {
  nodes.SetSyncState(Store::SyncState::kPending);
  StartReconciler();
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  EXPECT_TRUE(api.GetRequests().empty());
  nodes.SetSyncState(Store::SyncState::kWatched);
  notifier.Notify();
  WaitForPatch("status: {actual: {cpu: '2'}}");
}

}  // namespace
}  // namespace usher::test
