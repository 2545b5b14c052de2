// Tests examples/batch-under-limits with the API server's LimitRanger and ResourceQuota plugins.
#include "e2e/support/fixtures.h"
#include "tests/support/paths.h"

namespace usher::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class BatchUnderLimits : public LocalControlPlaneTest {
 protected:
  void StoreManifests(const std::string& path) {
    for (json object : ReadManifests(GetSourcePath(path))) {
      // No quota controller runs here to initialize the status.
      if (object["kind"] == "ResourceQuota") {
        object["status"]["hard"] = object["spec"]["hard"];
        for (const auto& [name, quantity] : object["spec"]["hard"].items())
          object["status"]["used"][name] = 0;
      }
      cluster.StoreObject(object);
    }
  }

  json GetQuotaUsage(const std::string& quota_name) {
    const json reference = {{"apiVersion", "v1"},
                            {"kind", "ResourceQuota"},
                            {"metadata", {{"name", quota_name}, {"namespace", "reports"}}}};
    return RequireOk(cluster.Get(reference))["status"]["used"];
  }

  static json SetPodCpu(json pod, int cpu) {
    for (const char* field_name : {"requests", "limits"})
      pod["spec"]["containers"][0]["resources"][field_name]["cpu"] = cpu;
    return pod;
  }
};

TEST_F(BatchUnderLimits, TranslatesPodsAndKeepsLimitsEnforced) {
  StoreManifests("examples/cluster");
  StoreManifests("examples/batch-under-limits/namespace.yaml");
  const RegisteredUsher usher(cluster);
  const std::vector<json> pods = ReadManifests(GetSourcePath("examples/batch-under-limits/pods.yaml"));
  json batch_pod = pods.at(0);
  const json& service_pod = pods.at(1);
  WaitUntil("the quota `services` to be enforced", [&] {
    return cluster.DryRunCreate(SetPodCpu(service_pod, 3)).GetMessage().contains("exceeded quota: services");
  });

  const ClusterResponse admitted = cluster.Create(batch_pod);
  EXPECT_THAT(admitted.warnings, IsEmpty());
  const json expected_resources = ParseYamlAsJson(
      R"({cpu: "0", memory: "0", kubernetes.io/batch-cpu: 4k, kubernetes.io/batch-memory: 8Gi})");
  EXPECT_EQ(RequireOk(admitted)["spec"]["containers"][0]["resources"],
            json({{"requests", expected_resources}, {"limits", expected_resources}}));
  EXPECT_EQ(admitted.body["status"]["qosClass"], "BestEffort");

  RequireOk(cluster.Create(service_pod));
  EXPECT_EQ(GetQuotaUsage("services"), ParseYamlAsJson("{requests.cpu: 100m, requests.memory: 128Mi}"));
  EXPECT_EQ(GetQuotaUsage("batch"), ParseYamlAsJson(R"({pods: "1"})"));

  batch_pod["metadata"]["name"] = "oversized";
  EXPECT_THAT(cluster.Create(SetPodCpu(batch_pod, 9)).GetMessage(),
              HasSubstr("maximum cpu usage per Container is 8"));
  for (const char* name : {"second", "third"}) {
    batch_pod["metadata"]["name"] = name;
    RequireOk(cluster.Create(batch_pod));
  }
  batch_pod["metadata"]["name"] = "fourth";
  EXPECT_THAT(cluster.Create(batch_pod).GetMessage(), HasSubstr("exceeded quota: batch"));
}

TEST_F(BatchUnderLimits, WarnsAboutAutoscalingV1Autoscaler) {
  StoreManifests("examples/cluster");
  const RegisteredUsher usher(cluster);
  cluster.StoreObject(ParseYamlAsJson(R"(
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: rollup, namespace: analytics}
    spec:
      selector: {matchLabels: {workload: batch}}
      template:
        metadata: {labels: {workload: batch}}
        spec: {containers: [{name: app, image: busybox, resources: {requests: {cpu: 1}}}]})"));
  const json autoscaler = ParseYamlAsJson(R"(
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: rollup, namespace: analytics}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: rollup}
      maxReplicas: 4
      targetCPUUtilizationPercentage: 50)");
  WaitUntil("a warning", [&] { return !cluster.DryRunCreate(autoscaler).warnings.empty(); });
  EXPECT_THAT(cluster.Create(autoscaler).warnings, testing::ElementsAre(HasSubstr("hpa.utilization")));
}

}  // namespace
}  // namespace usher::test
