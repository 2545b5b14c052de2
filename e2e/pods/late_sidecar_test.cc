#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

// A third-party webhook, whose configuration name sorts after `usher`, injects a container with native
// resources.
class LateSidecar : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    if (IsSkipped()) return;
    for (const json& object : ReadManifests(GetSourcePath("examples/cluster"))) cluster.StoreObject(object);
    pod = ReadManifests(GetSourcePath("examples/pods/report.yaml")).at(0);
  }

  static json AddProxyContainer(json original_pod) {
    original_pod["spec"]["containers"].push_back(
        ParseYamlAsJson("{name: proxy, image: 'proxy:1', resources: {requests: {cpu: 100m}}}"));
    return original_pod;
  }

  static double GetLateCallCount(RegisteredUsher& usher) {
    return usher->GetMetricValue("usher_reviews_total", R"(endpoint="/mutate/late")");
  }

  json pod;
};

TEST_F(LateSidecar, IsTranslatedAndAddedToResourceSpec) {
  const PodMutator injector(cluster, "vendor-sidecars", AddProxyContainer);
  RegisteredUsher usher(cluster);
  WaitUntil("the late webhook",
            [&] { return cluster.DryRunCreate(pod).IsSuccess() && GetLateCallCount(usher) > 0; });

  const json admitted = RequireOk(cluster.Create(pod));
  EXPECT_EQ(admitted["spec"]["containers"][1]["resources"],
            ParseYamlAsJson("requests: {kubernetes.io/batch-cpu: '100'}"));
  EXPECT_EQ(admitted["spec"]["containers"][0]["resources"]["requests"]["kubernetes.io/batch-cpu"], "500");
  EXPECT_EQ(admitted["status"]["qosClass"], "BestEffort");
  const std::string resource_spec =
      admitted["metadata"]["annotations"]["node.koordinator.sh/extended-resource-spec"];
  EXPECT_EQ(json::parse(resource_spec)["containers"]["proxy"],
            admitted["spec"]["containers"][1]["resources"]);

  const double initial_call_count = GetLateCallCount(usher);
  pod["metadata"] = {{"name", "service"}, {"namespace", "analytics"}};
  EXPECT_EQ(RequireOk(cluster.Create(pod))["spec"]["containers"][1]["resources"],
            ParseYamlAsJson("requests: {cpu: 100m}"));
  EXPECT_EQ(GetLateCallCount(usher), initial_call_count) << "an untranslated pod must not cause a late call";
}

// The API server applies the defaults only after all webhooks, and reinvokes only the webhooks that it
// called.
TEST_F(LateSidecar, GetsNoLimitRangeDefaultWhenItHasNoResources) {
  cluster.StoreObject(ParseYamlAsJson(R"(
    apiVersion: v1
    kind: LimitRange
    metadata: {name: defaults, namespace: analytics}
    spec: {limits: [{type: Container, default: {cpu: 2}}]})"));
  const PodMutator injector(cluster, "vendor-sidecars", [](json original_pod) {
    original_pod["spec"]["containers"].push_back({{"name", "proxy"}, {"image", "proxy:1"}});
    return original_pod;
  });
  RegisteredUsher usher(cluster);
  WaitUntil("the late webhook",
            [&] { return cluster.DryRunCreate(pod).IsSuccess() && GetLateCallCount(usher) > 0; });

  const json admitted = RequireOk(cluster.Create(pod));
  EXPECT_EQ(admitted["spec"]["containers"][1]["resources"],
            ParseYamlAsJson("{requests: {cpu: '0'}, limits: {cpu: '0'}}"));
  EXPECT_EQ(admitted["status"]["qosClass"], "BestEffort");
}

}  // namespace
}  // namespace usher::test
