#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using ProfileSafety = LocalControlPlaneTest;

json MakeShopProfile(const std::string& spec) {
  json profile = ParseYamlAsJson(R"(
    apiVersion: config.koordinator.sh/v1alpha1
    kind: ClusterColocationProfile
    metadata: {name: nightly})");
  profile["spec"] = ParseYamlAsJson(spec);
  profile["spec"]["namespaceSelector"]["matchLabels"]["kubernetes.io/metadata.name"] = "shop";
  return profile;
}

json MakeShopPod(const std::string& yaml) {
  json pod = ApplyTestDefaults(ParseYamlAsJson(yaml));
  pod["metadata"]["namespace"] = "shop";
  return pod;
}

TEST_F(ProfileSafety, LeavesNoOrphanPodWhenProfileChangesSelectorLabel) {
  const json profile = cluster.StoreObject(MakeShopProfile("labelSuffixes: {app: -night}"));
  cluster.EnsureNamespace("shop");
  const RegisteredUsher usher(cluster, {"--failure-policy=pods=Fail"});
  const Process controllers({FindProgram("kube-controller-manager"),
                             "--kubeconfig=" + cluster.GetKubeconfigPath(), "--leader-elect=false",
                             "--secure-port=0", "--controllers=deployment,replicaset"});
  const json deployment = cluster.StoreObject(ParseYamlAsJson(R"(
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop, namespace: shop}
    spec:
      selector: {matchLabels: {app: shop}}
      template:
        metadata: {labels: {app: shop}}
        spec: {containers: [{name: app, image: "app:1"}]})"));
  const auto list_pods = [&] { return cluster.List(MakeShopPod("{}")); };

  std::string failure;
  WaitUntil("a ReplicaFailure condition or a pod", [&] {
    for (const json& condition :
         RequireOk(cluster.Get(deployment)).value("/status/conditions"_json_pointer, json::array())) {
      if (condition["type"] == "ReplicaFailure") failure = condition["message"];
    }
    return !failure.empty() || !list_pods().empty();
  });
  EXPECT_THAT(failure, AllOf(HasSubstr("profile.owner-selector: metadata.labels[app]"),
                             HasSubstr("profile nightly"), HasSubstr("ReplicaSet shop-")));
  EXPECT_EQ(list_pods().size(), 0);

  RequireOk(cluster.Delete(profile));
  WaitUntil("a pod", [&] { return !list_pods().empty(); });
  EXPECT_EQ(list_pods().at(0)["metadata"]["labels"]["app"], "shop");
}

TEST_F(ProfileSafety, ReadsOwnerOnlyWhenExistingLabelChanges) {
  cluster.StoreObject(MakeShopProfile("labels: {tier: night}"));
  cluster.EnsureNamespace("shop");
  RegisteredUsher usher(cluster);
  const auto create_and_count_reads = [&](const std::string& labels) {
    json pod = MakeShopPod(
        "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: a, uid: u, controller: "
        "true}]}");
    pod["metadata"]["labels"] = ParseYamlAsJson(labels);
    EXPECT_EQ(RequireOk(cluster.DryRunCreate(pod))["metadata"]["labels"]["tier"], "night");
    return usher->GetMetricValue("usher_live_reads_total", "replicasets");
  };
  EXPECT_EQ(create_and_count_reads("app: shop"), 0);
  EXPECT_EQ(create_and_count_reads("tier: night"), 0);
  EXPECT_EQ(create_and_count_reads("tier: day"), 1);
}

TEST_F(ProfileSafety, DoesNotWarnWhenApiServerRestoresDefaultTolerations) {
  cluster.StoreObject(MakeShopProfile("patch: {spec: {tolerations: [{key: spare, operator: Exists}]}}"));
  cluster.EnsureNamespace("shop");
  const RegisteredUsher usher(cluster);
  const ClusterResponse response = cluster.DryRunCreate(MakeShopPod("{}"));
  EXPECT_THAT(response.warnings, testing::IsEmpty());
  EXPECT_THAT(RequireOk(response)["spec"]["tolerations"].dump(),
              AllOf(HasSubstr("spare"), HasSubstr("not-ready"), HasSubstr("unreachable")));
}

TEST_F(ProfileSafety, ScanExemptsMirrorPodOnlyWhenItsNodeOwnsIt) {
  cluster.StoreObject(MakeShopProfile("labels: {tier: night}"));
  json pod = MakeShopPod(
      "{metadata: {name: forged, annotations: {kubernetes.io/config.mirror: a}}, spec: {nodeName: host-1}}");
  cluster.StoreObject(pod);
  pod["metadata"]["name"] = "static";
  pod["metadata"]["ownerReferences"] =
      ParseYamlAsJson("[{apiVersion: v1, kind: Node, name: host-1, uid: u, controller: true}]");
  cluster.StoreObject(pod);
  const ProcessResult scan =
      RunCommand({GetUsherBinaryPath(), "scan", "-n", "shop", "--kubeconfig=" + cluster.GetKubeconfigPath()});
  EXPECT_THAT(scan.standard_output, AllOf(HasSubstr("shop/forged"), testing::Not(HasSubstr("host-1"))))
      << scan.standard_error;
}

using OversizedPod = LocalControlPlaneTest;

TEST_F(OversizedPod, IsDeniedWhenStatusExceedsBodyOrMemoryLimit) {
  cluster.EnsureNamespace("shop");
  const RegisteredUsher usher(cluster, {"--webhook-timeout=30"});
  // The API server serializes each empty item as 93 bytes.
  for (const auto& [item_count, limit] :
       {std::pair(460'000, "41943040 bytes"), std::pair(160'000, "84 MiB of memory")}) {
    json pod = MakeShopPod("{}");
    pod["status"]["containerStatuses"] = json::array_t(item_count, json::object());
    EXPECT_THAT(cluster.Create(pod).GetMessage(), AllOf(HasSubstr("review.too-large"), HasSubstr(limit)));
  }
}

}  // namespace
}  // namespace usher::test
