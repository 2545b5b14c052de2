#include "e2e/support/batch_pods.h"
#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using Scheduling = LocalControlPlaneTest;

void CreateNode(Cluster& cluster, const std::string& name, const json& allocatable) {
  const json node =
      cluster.StoreObject({{"apiVersion", "v1"},
                           {"kind", "Node"},
                           {"metadata", {{"name", name}}},
                           {"status", {{"capacity", allocatable}, {"allocatable", allocatable}}}});
  // Removes the not-ready taint, because no kubelet reports the node's status.
  RequireOk(cluster.Patch(node, ParseYamlAsJson("spec: {taints: null}")));
}

TEST_F(Scheduling, BindsTranslatedPodsOnlyToNodesWithBatchResources) {
  StoreExampleCluster(cluster);
  const json profile = MakeBatchProfileReference();
  RequireOk(cluster.Patch(profile, ParseYamlAsJson("spec: {schedulerName: null}")));
  CreateNode(cluster, "native-only", ParseYamlAsJson("{pods: 100, cpu: 64, memory: 256Gi}"));
  CreateNode(cluster, "colocated",
             ParseYamlAsJson("{pods: 100, cpu: 100m, memory: 100Mi, kubernetes.io/batch-cpu: 1000, "
                             "kubernetes.io/batch-memory: 8Gi}"));
  const RegisteredUsher usher(cluster, {"--failure-policy=pods=Fail"});
  const auto start_component = [this](const char* program, Command command = {}) {
    command.insert(command.begin(), {FindProgram(program), "--kubeconfig=" + cluster.GetKubeconfigPath(),
                                     "--leader-elect=false", "--secure-port=0"});
    return Process(command);
  };
  const Process controllers =
      start_component("kube-controller-manager", {"--controllers=deployment,replicaset"});
  const Process scheduler = start_component("kube-scheduler");

  json deployment = ParseYamlAsJson(R"(
    apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: analytics, name: report}
    spec: {replicas: 3, selector: {matchLabels: {workload: batch}}})");
  deployment["spec"]["template"] = {{"metadata", {{"labels", GetBatchPod()["metadata"]["labels"]}}},
                                    {"spec", GetBatchPod()["spec"]}};
  cluster.StoreObject(deployment);

  json pods;
  WaitUntil("the scheduler to process three pods", [&] {
    pods = cluster.List(GetBatchPod());
    return std::ranges::count_if(pods,
                                 [](const json& pod) { return pod["status"].contains("conditions"); }) == 3;
  });
  std::vector<std::string> outcomes;
  for (const json& pod : pods) {
    EXPECT_EQ(pod["spec"]["containers"][0]["resources"]["requests"],
              ParseYamlAsJson(R"({kubernetes.io/batch-cpu: "500", kubernetes.io/batch-memory: 1Gi})"));
    outcomes.push_back(pod["spec"].value("nodeName", pod["status"]["conditions"][0].value("message", "")));
  }
  EXPECT_THAT(outcomes,
              testing::UnorderedElementsAre("colocated", "colocated",
                                            testing::HasSubstr("2 Insufficient kubernetes.io/batch-cpu")));
}

}  // namespace
}  // namespace usher::test
