#include "base/base64.h"
#include "base/files.h"
#include "e2e/support/faulty_api_server.h"
#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

json MakeLabelProfile(const std::string& name, const json& namespace_labels = json::object()) {
  return {{"apiVersion", "config.koordinator.sh/v1alpha1"},
          {"kind", "ClusterColocationProfile"},
          {"metadata", {{"name", name}}},
          {"spec", {{"namespaceSelector", {{"matchLabels", namespace_labels}}}, {"labels", {{name, "1"}}}}}};
}

json GetAdmittedLabels(Cluster& cluster, const std::string& namespace_name = "probe") {
  return RequireOk(cluster.DryRunCreate(
      ApplyTestDefaults({{"metadata", {{"namespace", namespace_name}}}})))["metadata"]
      .value("labels", json::object());
}

using ClusterState = ClusterTest;

TEST_F(ClusterState, FollowsProfileCreateUpdateAndDelete) {
  const RegisteredUsher usher(cluster);
  const json profile = cluster.StoreObject(MakeLabelProfile("stage"));
  WaitUntil("the new profile", [&] { return GetAdmittedLabels(cluster).value("stage", "") == "1"; });
  RequireOk(cluster.Patch(profile, ParseYamlAsJson("spec: {labels: {stage: '2'}}")));
  WaitUntil("the update", [&] { return GetAdmittedLabels(cluster).value("stage", "") == "2"; });
  RequireOk(cluster.Delete(profile));
  WaitUntil("the deletion", [&] { return GetAdmittedLabels(cluster).empty(); });
}

TEST_F(ClusterState, ListsMoreThanOnePage) {
  for (int i = 0; i < 510; ++i)
    cluster.StoreObject(MakeLabelProfile("a" + std::to_string(i), {{"no", "such"}}));
  cluster.StoreObject(MakeLabelProfile("last"));
  const RegisteredUsher usher(cluster);
  EXPECT_EQ(GetAdmittedLabels(cluster), json({{"last", "1"}}));
}

TEST_F(ClusterState, ExcludesOwnAndControlPlaneNamespaces) {
  cluster.StoreObject(MakeLabelProfile("everywhere"));
  cluster.StoreObject(ParseYamlAsJson(
      "{apiVersion: v1, kind: Namespace, metadata: {name: operators, labels: {control-plane: ''}}}"));
  const RegisteredUsher usher(cluster);
  EXPECT_TRUE(GetAdmittedLabels(cluster).contains("everywhere"));
  for (const char* namespace_name : {"usher-system", "kube-system", "operators"})
    EXPECT_EQ(GetAdmittedLabels(cluster, namespace_name), json::object()) << namespace_name;
}

using StaleCache = LocalControlPlaneTest;

TEST_F(StaleCache, ReadsNamespaceLiveWhenWatchHasNotDeliveredIt) {
  cluster.StoreObject(MakeLabelProfile("fresh", {{"age", "fresh"}}));
  cluster.EnsureNamespace("cached");
  const TempDir directory;
  const json kubeconfig = json::parse(ReadFile(cluster.GetKubeconfigPath()));
  WriteFile(directory / "token", kubeconfig["users"][0]["user"]["token"].get<std::string>());
  FaultyApiServer proxy(GetControlPlane());
  const UsherProcess usher({"--kubeconfig=" + proxy.WriteKubeconfig(directory / "token")});
  const auto get_patch = [&](const char* namespace_name) {
    const json pod = ApplyTestDefaults({{"metadata", {{"namespace", namespace_name}}}});
    return DecodeBase64(usher.PostReview("/mutate", MakeAdmissionReview({.object = pod})).value("patch", ""))
        .value();
  };
  const auto get_live_read_count = [&] {
    return usher.GetMetricValue("usher_live_reads_total", "namespaces");
  };

  // From here on, only a read by name can return a Namespace.
  proxy.SetFaultInjector([](const std::string& header) {
    return header.contains("/api/v1/namespaces?") && !header.contains("fieldSelector=") ? 503 : 0;
  });
  proxy.StallWatches();
  cluster.StoreObject(
      ParseYamlAsJson("{apiVersion: v1, kind: Namespace, metadata: {name: uncached, labels: {age: fresh}}}"));

  EXPECT_THAT(get_patch("cached"), testing::Not(testing::HasSubstr("fresh")));
  EXPECT_EQ(get_live_read_count(), 0);
  EXPECT_THAT(get_patch("uncached"), testing::HasSubstr("fresh"));
  EXPECT_EQ(get_live_read_count(), 1);
}

using Kubeconfig = LocalControlPlaneTest;

TEST_F(Kubeconfig, ResolvesTokenFileRelativeToKubeconfig) {
  const TempDir directory;
  json config = json::parse(ReadFile(cluster.GetKubeconfigPath()));
  json& user = config["users"][0]["user"];
  WriteFile(directory / "token", user["token"].get<std::string>() + "\r\n");
  user = {{"tokenFile", "token"}};
  WriteFile(directory / "config", config.dump());
  EXPECT_EQ(Cluster(directory / "config").SendRequest({.target = "/api/v1/secrets"}).status, 200);
}

}  // namespace
}  // namespace usher::test
