#include <csignal>
#include <future>
#include <iostream>
#include <latch>
#include <map>

#include "e2e/kosmos/node_test.h"

namespace usher::test {
namespace {

using MillicoresByName = std::map<std::string, int64_t>;

class Rebalancer : public NodeTest {
 protected:
  // Computes the shares independently of usher. No share is small enough for the minimum to apply.
  MillicoresByName ComputeExpectedShares() const {
    int64_t total_request = 0;
    for (const auto& [name, millicores] : desired) total_request += std::min(millicores, max_millicores);
    MillicoresByName expected = orphaned;
    for (const auto& [name, millicores] : desired)
      expected[name] = std::min(millicores, max_millicores) * budget / total_request;
    for (const auto& [name, millicores] : orphaned) expected[name] = std::min(millicores, max_millicores);
    return expected;
  }

  MillicoresByName ListActualShares() {
    MillicoresByName stored;
    for (const json& scale : cluster.List(MakeNamedPodScale("any"))) {
      stored[scale["metadata"]["name"]] = GetMillicores(scale, "/status/actual/cpu");
    }
    return stored;
  }

  // Waits for the expected shares after `trigger`, and then checks that `leader` makes no more writes.
  void ExpectConvergence(const std::string& trigger, UsherProcess& leader) {
    SCOPED_TRACE(trigger);
    const auto elapsed = WaitUntil("the shares after " + trigger,
                                   [&] { return ListActualShares() == ComputeExpectedShares(); });
    std::cout << "converged " << elapsed.count() << " ms after " << trigger << '\n';
    const auto get_write_count = [&] { return leader.GetMetricValue("usher_podscale_writes_total"); };
    WaitUntil("the pending writes to complete", [&] {
      const double previous_write_count = get_write_count();
      std::this_thread::sleep_for(kNoWriteInterval / 3);
      return get_write_count() == previous_write_count;
    });
    const double converged_write_count = get_write_count();
    const json converged_scales = cluster.List(MakeNamedPodScale("any"));
    // A node heartbeat and a pod without requests each trigger a reconcile that changes nothing.
    RequireOk(cluster.Patch(node, {{"status", {{"nodeInfo", {{"bootID", trigger}}}}}}, "status"));
    RequireOk(cluster.Create(
        ApplyTestDefaults(ParseYamlAsJson("{metadata: {generateName: idle-}, spec: {nodeName: small}}"))));
    std::this_thread::sleep_for(kNoWriteInterval);
    EXPECT_EQ(get_write_count(), converged_write_count);
    EXPECT_EQ(cluster.List(MakeNamedPodScale("any")), converged_scales);
    MillicoresByName stored = ListActualShares();
    EXPECT_EQ(stored, ComputeExpectedShares());
    int64_t total_share = 0;
    for (const auto& [name, millicores] : desired) total_share += stored[name];
    EXPECT_LE(total_share, budget);
  }

  void CreatePodScalesConcurrently() {
    std::latch start(std::ssize(desired));
    std::vector<std::future<json>> futures;
    futures.reserve(desired.size());
    for (const auto& entry : desired) {
      futures.push_back(std::async(std::launch::async, [&] {
        start.arrive_and_wait();
        return RequireOk(cluster.Create(MakeNamedPodScale(entry.first, entry.second)));
      }));
    }
    for (std::future<json>& future : futures) future.get();
  }

  static size_t WaitForLeaderIndex(LoadBalancedReplicas& replicas) {
    WaitUntil("a leader", [&] { return IsPodScaleLeader(replicas[0]) || IsPodScaleLeader(replicas[1]); });
    return IsPodScaleLeader(replicas[0]) ? 0 : 1;
  }

  int64_t budget = 3000;
  int64_t max_millicores = 1'000'000;
  MillicoresByName desired;
  MillicoresByName orphaned;
};

TEST_F(Rebalancer, ConvergesThirtyPodScalesAfterEachChange) {
  StoreNode(budget);
  for (int i = 0; i < 30; ++i) {
    const std::string name = fmt::format("web-{}", i);
    cluster.StoreObject(MakeScaledPod(name));
    desired[name] = 200 + (17 * i);
  }
  LoadBalancedReplicas replicas(cluster, 2);
  const size_t leader_index = WaitForLeaderIndex(replicas);
  UsherProcess& leader = replicas[leader_index];
  UsherProcess& standby = replicas[1 - leader_index];

  CreatePodScalesConcurrently();
  ExpectConvergence("30 PodScales were written at once", leader);

  RequireOk(cluster.Delete(MakeScaledPod("web-29")));
  orphaned.insert(desired.extract("web-29"));
  ExpectConvergence("a pod was deleted", leader);
  EXPECT_FALSE(RequireOk(cluster.Get(MakeNamedPodScale("web-29")))["metadata"].contains("labels"));

  max_millicores = 400;
  RequireOk(cluster.Patch(sla, {{"spec", {{"maxResources", {{"cpu", FormatMillicores(max_millicores)}}}}}}));
  ExpectConvergence("the SLA changed", leader);

  SetAllocatable(budget = 1700);
  ExpectConvergence("the node shrank", leader);
  EXPECT_FALSE(IsPodScaleLeader(standby));
  EXPECT_EQ(standby.GetMetricValue("usher_podscale_writes_total"), 0);

  const int transitions = RequireOk(cluster.Get(lease))["spec"]["leaseTransitions"];
  leader.Kill();
  SetAllocatable(budget = 2300);
  std::cout << "took over in " << WaitUntil("a takeover", [&] { return IsPodScaleLeader(standby); }).count()
            << " ms\n";
  ExpectConvergence("the takeover", standby);
  EXPECT_EQ(RequireOk(cluster.Get(lease))["spec"]["leaseTransitions"], transitions + 1);
}

TEST_F(Rebalancer, RecordsEventOnUpdatedPodScale) {
  StoreNode(budget);
  cluster.StoreObject(MakeScaledPod("web"));
  const json scale = cluster.StoreObject(MakeNamedPodScale("web", 5000));
  const RegisteredUsher usher(cluster);
  WaitUntil("an Event", [&] { return !ListEvents("Rebalanced").empty(); });
  const json event = ListEvents("Rebalanced")[0];
  EXPECT_EQ(event["involvedObject"]["uid"], scale["metadata"]["uid"]);
  for (const char* expected_text : {"cpu 3, memory 16Mi", "cpu 5, memory 16Mi", "small"})
    EXPECT_THAT(event.value("message", ""), testing::HasSubstr(expected_text));
}

TEST_F(Rebalancer, ReleasesLeaseOnSigterm) {
  RegisteredUsher usher(cluster, {"--drain-time=0s"});
  WaitUntil("a leader", [&] { return IsPodScaleLeader(*usher); });
  usher->GetProcess().SendSignal(SIGTERM);
  EXPECT_EQ(usher->GetProcess().WaitForExit(), 0);
  EXPECT_EQ(RequireOk(cluster.Get(lease))["spec"].value("holderIdentity", ""), "");
}

TEST_F(Rebalancer, WritesNothingInAuditMode) {
  StoreNode(budget);
  const json pod = cluster.StoreObject(MakeScaledPod("web"));
  const json scale = cluster.StoreObject(MakeNamedPodScale("web", 5000));
  UsherProcess usher(
      {"--kubeconfig=" + cluster.GetKubeconfigPath(), "--mode=audit", "--plugins=podscale-resizer,*"});
  WaitUntil("the pods to be listed",
            [&] { return usher.GetMetricValue("usher_cache_lists_total", R"("pods")") > 0; });
  std::this_thread::sleep_for(kNoWriteInterval);
  EXPECT_EQ(RequireOk(cluster.Get(scale)), scale);
  EXPECT_EQ(RequireOk(cluster.Get(pod)), pod);
  EXPECT_EQ(cluster.Get(lease).status, 404);
}

TEST_F(Rebalancer, StaysInactiveUntilCrdsAreInstalled) {
  const std::vector<json> crds = ReadManifests(GetSourcePath("manifests/crds/kosmos.yaml"));
  const auto remove_crds = [&] {
    for (const json& crd : crds) RequireOk(cluster.Delete(crd));
    for (const json& crd : crds)
      WaitUntil("a CRD to be deleted", [&] { return cluster.Get(crd).status == 404; });
  };
  remove_crds();
  cluster.EnsureNamespace("usher-system");
  UsherProcess usher(
      {"--kubeconfig=" + cluster.GetKubeconfigPath(),
       "--plugins=sla-defaults,sla-validation,podscale-shares,podscale-validation,podscale-rebalancer"});
  std::this_thread::sleep_for(kNoWriteInterval);
  for (const char* resource : {"pods", "nodes", "services"})
    EXPECT_EQ(usher.GetMetricValue("usher_cache_lists_total", '"' + std::string(resource) + '"'), 0)
        << resource;
  EXPECT_EQ(cluster.Get(lease).status, 404);

  cluster.InstallCrds();
  StoreNode(budget);
  cluster.StoreObject(MakeScaledPod("web"));
  cluster.StoreObject(MakeNamedPodScale("web", desired["web"] = 5000));
  ExpectConvergence("the CRDs were installed", usher);

  cluster.DeleteCreatedObjects();
  remove_crds();
  WaitUntil("the Lease to be released",
            [&] { return cluster.Get(lease).body["spec"].value("holderIdentity", "").empty(); });
  cluster.InstallCrds();
}

}  // namespace
}  // namespace usher::test
