#include "e2e/katalyst/configs.h"

#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using testing::HasSubstr;
using KatalystConfigs = ClusterTest;
using KatalystWithoutCrds = LocalControlPlaneTest;

json MakeIrqTuning(const std::string& name, const std::string& selector) {
  return MakeKatalystConfig("IRQTuningConfiguration", name, {{"nodeLabelSelector", selector}});
}

TEST_F(KatalystConfigs, DeniesSecondConflictingWriteAcrossReplicas) {
  constexpr int kRoundCount = 200;
  cluster.StoreObject(MakeKatalystCustomConfig("irqtuningconfigurations"));
  LoadBalancedReplicas replicas(cluster, 2);
  for (int round = 0; round < kRoundCount; ++round) {
    const std::string rack = "r" + std::to_string(round);
    const json first = MakeIrqTuning("first-" + rack, "rack=" + rack);
    RequireOk(cluster.Create(first));
    const ClusterResponse second =
        cluster.Create(MakeIrqTuning("second-" + rack, "rack in (spare," + rack + ")"));
    ASSERT_FALSE(second.IsSuccess()) << "round " << round;
    ASSERT_THAT(second.GetMessage(), testing::ContainsRegex("kcc.target-overlap.*first-" + rack))
        << "round " << round;
    // A third call, so that the replicas swap roles in the next round.
    RequireOk(cluster.DryRunCreate(MakeIrqTuning("third", "rack=spare")));
    RequireOk(cluster.Delete(first));
  }
  for (const size_t replica_index : {0, 1}) {
    EXPECT_GT(replicas[replica_index].GetMetricValue("usher_findings_total", R"(rule="kcc.target-overlap")"),
              0);
  }
}

TEST_F(KatalystConfigs, WarnsWhenTargetTypeHasNoCrd) {
  RegisteredUsher usher(cluster);
  json kcc = MakeKatalystCustomConfig("authconfigurations");
  EXPECT_THAT(cluster.DryRunCreate(kcc).warnings, testing::IsEmpty());
  kcc["spec"]["targetType"]["version"] = "v9";
  EXPECT_THAT(cluster.DryRunCreate(kcc).warnings, testing::ElementsAre(HasSubstr("kcc.type-unknown")));
  EXPECT_THAT(cluster.DryRunCreate(MakeKatalystCustomConfig("fans")).warnings,
              testing::ElementsAre(HasSubstr("kcc.type-unknown")));
}

TEST_F(KatalystConfigs, RejectsOnlySpecChangesWhenUsherIsDown) {
  const json kcc = cluster.StoreObject(MakeKatalystCustomConfig("irqtuningconfigurations"));
  const json target = cluster.StoreObject(MakeIrqTuning("stored", "rack=a"));
  RegisteredUsher usher(cluster);
  usher->Kill();

  const json new_spec = {{"spec", {{"paused", true}}}};
  EXPECT_THAT(cluster.Patch(target, new_spec).GetMessage(), HasSubstr("failed calling webhook"));
  EXPECT_THAT(cluster.DryRunCreate(MakeIrqTuning("new", "rack=b")).GetMessage(),
              HasSubstr("failed calling webhook"));
  EXPECT_TRUE(
      cluster.Patch(target, ParseYamlAsJson("metadata: {finalizers: [example.com/keep]}")).IsSuccess());
  EXPECT_TRUE(
      cluster.Patch(target, ParseYamlAsJson("status: {observedGeneration: 1}"), "status").IsSuccess());
  json generated = MakeKatalystConfig("CustomNodeConfig", "node-a", json::object());
  generated["metadata"].erase("namespace");
  EXPECT_TRUE(cluster.DryRunCreate(generated).IsSuccess());
  EXPECT_TRUE(cluster.Delete(kcc).IsSuccess());
  EXPECT_TRUE(cluster.Delete(target).IsSuccess());
  EXPECT_TRUE(cluster.Patch(target, new_spec).IsSuccess()) << "a terminating object is exempt";
}

TEST_F(KatalystWithoutCrds, ReadsNothingUntilCrdsAreInstalled) {
  ControlPlane control_plane;
  Cluster empty_cluster(control_plane.GetKubeconfigPath());
  RegisteredUsher usher(empty_cluster);
  const auto get_list_count = [&](const char* resource) {
    return usher->GetMetricValue("usher_cache_lists_total", resource);
  };
  RequireOk(empty_cluster.DryRunCreate(ApplyTestDefaults(ParseYamlAsJson(R"(
    metadata: {namespace: default, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: a, uid: a}]})"))));
  EXPECT_EQ(get_list_count("katalyst"), 0);
  EXPECT_EQ(get_list_count("replicasets"), 0);
  EXPECT_EQ(usher->GetMetricValue("usher_live_reads_total", "replicasets"), 0);

  empty_cluster.InstallCrds();
  WaitUntil("the watches", [&] {
    return get_list_count("katalystverticalpodautoscalers") > 0 && get_list_count("replicasets") > 0;
  });
}

}  // namespace
}  // namespace usher::test
