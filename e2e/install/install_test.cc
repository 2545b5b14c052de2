#include "admission/pipeline.h"
#include "cache/manifest_loader.h"
#include "e2e/install/installation.h"
#include "e2e/support/batch_pods.h"

namespace usher::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Returns values that enable every plugin. The rules of opt-in plugins only warn, because some would deny the
// batch pod.
json MakeAllPluginsValues() {
  json values;
  const LocalAdmission local;
  for (const Plugin& plugin : local.GetPipeline().GetAllPlugins()) {
    values["plugins"].push_back(plugin.name);
    if (!plugin.opt_in) continue;
    for (const Rule* rule : plugin.rules) values["config"]["rule"][std::string(rule->id)] = "warn";
  }
  return values;
}

json MakePlainPod(const std::string& namespace_name) {
  return ApplyTestDefaults({{"metadata", {{"namespace", namespace_name}, {"name", "plain"}}}});
}

bool IsFailedCall(const ClusterResponse& response) {
  return response.GetMessage().contains("failed calling webhook");
}

TEST_F(Installation, RunsEveryPluginFromImageWithOnlyChartPermissions) {
  StoreExampleCluster(cluster);
  EXPECT_THAT(InstallChart(MakeAllPluginsValues()), HasSubstr("rollout status deployment/usher"));
  StartPod();
  WaitForBatchPodAdmission(cluster);
  WaitUntil("a controller to acquire its Lease", [this] {
    return !cluster
                .List(ParseYamlAsJson(
                    "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: usher-system}}"))
                .empty();
  });
  const json secret = GetReleaseObject("v1", "Secret", "usher-certificates");
  RequireOk(cluster.Delete(secret));
  WaitUntil("the Secret to be recreated", [&] { return cluster.Get(secret).body.contains("data"); });
  EXPECT_THAT(GetPodProcess().ReadStderr(), Not(HasSubstr("forbidden")));
  EXPECT_FALSE(IsAllowed("get", "secret/other"));
  EXPECT_FALSE(IsAllowed("create", "secret/other"));
  EXPECT_FALSE(IsAllowed("list", "secrets"));
  EXPECT_FALSE(IsAllowed("patch", "validatingwebhookconfigurations/other"));

  // An upgrade disables webhooks although usher manages their caBundle, and keeps that field in the others.
  InstallChart(ParseYamlAsJson("plugins: [gpu-validation]"));
  const std::vector<json> webhooks = ListEnabledWebhooks();
  ASSERT_EQ(webhooks.size(), 1);
  EXPECT_TRUE(webhooks[0]["clientConfig"].contains("caBundle"));

  StopPods();
  UninstallChart();
  const std::string kinds =
      "mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,clusterrolebindings,pdb";
  const ProcessResult remaining = RunKubectl(
      {"get", kinds, "--all-namespaces", "--output=name", "--selector=app.kubernetes.io/name=usher"});
  EXPECT_EQ(remaining.exit_status, 0);
  EXPECT_THAT(remaining.standard_output, IsEmpty());
  EXPECT_EQ(cluster.Get(secret).status, 404);
}

TEST_F(Installation, AllowsWritesAndOwnStartupWhileUsherIsDown) {
  StoreExampleCluster(cluster);
  cluster.StoreObject(
      ParseYamlAsJson("{apiVersion: v1, kind: Namespace, metadata: {name: vault, labels: {tier: strict}}}"));
  InstallChart(ParseYamlAsJson("webhooks: {pods: {failClosedIn: {key: tier, values: [strict]}}}"));
  WaitUntil("a strict namespace to fail closed",
            [this] { return IsFailedCall(cluster.DryRunCreate(MakePlainPod("vault"))); });
  const json profile = MakeBatchProfileReference();

  std::vector<json> objects = {profile, GetReleaseObject("apps/v1", "Deployment"),
                               GetReleaseObject("v1", "ConfigMap"), GetReleaseObject("v1", "Service"),
                               GetReleaseObject("v1", "Secret", "usher-certificates")};
  json own_pod = objects[1]["spec"]["template"];
  own_pod["metadata"]["namespace"] = "usher-system";
  for (const json& object :
       {MakePlainPod("analytics"), MakePlainPod("kube-system"), ApplyTestDefaults(own_pod),
        ParseYamlAsJson("{apiVersion: v1, kind: Node, metadata: {name: worker}}"),
        ParseYamlAsJson("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: "
                        "kube-node-lease, name: worker}}")}) {
    objects.push_back(RequireOk(cluster.Create(object)));
  }
  for (const json& object : objects) {
    const ClusterResponse response =
        cluster.Patch(object, ParseYamlAsJson("metadata: {annotations: {touched: again}}"));
    EXPECT_TRUE(response.IsSuccess()) << response.GetMessage();
  }
  RequireOk(cluster.Patch(ParseYamlAsJson("{apiVersion: v1, kind: Node, metadata: {name: worker}}"),
                          ParseYamlAsJson("status: {capacity: {cpu: 4}}"), "status"));
  // The chart's alerts query these two series.
  const std::string metrics =
      cluster.GetClient().SendRequestOrThrow({.target = "/metrics", .accept = "text/plain"}).body;
  for (const char* series :
       {R"(apiserver_admission_webhook_fail_open_count{name="pods.usher.internal")",
        R"(apiserver_admission_webhook_rejection_count{error_type="calling_webhook_error")"}) {
    EXPECT_NE(metrics.find(series), std::string::npos) << series;
  }

  StartPod();
  WaitForBatchPodAdmission(cluster);
  WaitUntil("the strict namespace to admit pods",
            [this] { return cluster.DryRunCreate(MakePlainPod("vault")).IsSuccess(); });
}

TEST_F(Installation, ShowsNoDiffFromPlainYamlAfterCaInjection) {
  const std::string plain_flag = "--kustomize=" + GetSourcePath("manifests/plain").string();
  const ProcessResult applied = RunKubectl({"apply", "--server-side", plain_flag});
  ASSERT_EQ(applied.exit_status, 0) << applied.standard_error;
  StartPod();
  ASSERT_TRUE(GetReleaseObject("admissionregistration.k8s.io/v1",
                               "MutatingWebhookConfiguration")["webhooks"][0]["clientConfig"]
                  .contains("caBundle"));
  const ProcessResult difference = RunKubectl({"diff", "--server-side", plain_flag});
  EXPECT_EQ(difference.exit_status, 0) << difference.standard_output << difference.standard_error;
}

TEST_F(Installation, RemovesObjectsOfInterruptedTest) {
  RequireZeroExit(
      RunKubectl({"apply", "--server-side", "--kustomize=" + GetSourcePath("manifests/plain").string()}));
  RemoveInstallation();
  for (const json& object : ReadManifests(GetSourcePath("manifests/plain/usher.yaml"))) {
    EXPECT_EQ(cluster.Get(object).IsSuccess(), object["kind"] == "Namespace") << object["kind"];
  }
}

TEST_F(Installation, ServesCertificateFromSecretWithoutAccessToSecrets) {
  StoreExampleCluster(cluster);
  InstallChart({{"certificates", {{"mode", "secret"}, {"caBundle", CreateTlsSecret("usher-tls")}}}});
  StartPod();
  WaitForBatchPodAdmission(cluster);
  EXPECT_THAT(GetReleaseObject("rbac.authorization.k8s.io/v1", "Role").dump(), Not(HasSubstr("secrets")));
}

TEST_F(Installation, RendersValidOptionalObjectsAndRestrictedPod) {
  json values = ParseYamlAsJson(R"(
    hostNetwork: true
    priorityClasses: true
    commonLabels: {team: platform}
    serviceAccount: {annotations: {owner: platform}}
    topologySpreadConstraints: [{topologyKey: rack}]
    networkPolicy: {enabled: true, metricsFrom: [{namespaceSelector: {}}]}
    webhooks: {default: {matchConditions: [{name: not-dry-run, expression: "!request.dryRun"}]}}
    tolerations: [{operator: Exists}]
    image: {pullSecrets: [pull]}
    certificates: {clients: {configMap: callers, names: [api-server]}}
    monitoring: {dashboard: true, labels: {release: metrics}})");
  for (const auto& file : ListManifestFiles(GetSourcePath("manifests/crds")))
    values["crds"].push_back(file.stem());
  cluster.EnsureNamespace("usher-system");
  const ProcessResult applied =
      RunKubectl({"apply", "--server-side", "--force-conflicts", "--dry-run=server", "--filename=-"},
                 RunHelmOnChart("template", values).standard_output);
  EXPECT_EQ(applied.exit_status, 0) << applied.standard_error;
  EXPECT_THAT(applied.standard_output, HasSubstr("clustercolocationprofiles.config.koordinator.sh"));

  cluster.StoreObject(
      ParseYamlAsJson("{apiVersion: v1, kind: Namespace, metadata: {name: hardened, labels: "
                      "{pod-security.kubernetes.io/enforce: restricted}}}"));
  WaitUntil("the namespace to be restricted",
            [this] { return !cluster.DryRunCreate(MakePlainPod("hardened")).IsSuccess(); });
  json pod = FindObject(RenderChart(json::object()), "Deployment")["spec"]["template"];
  pod["metadata"]["namespace"] = "hardened";
  const ClusterResponse response = cluster.DryRunCreate(ApplyTestDefaults(pod));
  EXPECT_TRUE(response.IsSuccess()) << response.GetMessage();
}

TEST(Packaging, InstallsWorkingBinaryAndChart) {
  const TempDir prefix;
  const std::string build_directory = std::filesystem::path(GetUsherBinaryPath()).parent_path();
  ASSERT_EQ(RunCommand({FindProgram("cmake"), "--install", build_directory, "--prefix", prefix.GetPath()})
                .exit_status,
            0);
  EXPECT_THAT(RunCommand({prefix / "bin/usher", "--version"}).standard_output, testing::StartsWith("usher "));
  const ProcessResult helm =
      RunCommand({FindProgram("helm"), "template", prefix / "share/usher/manifests/chart",
                  "--set=crds={koordinator-profiles}"});
  EXPECT_THAT(helm.standard_output, HasSubstr("kind: CustomResourceDefinition")) << helm.standard_error;
}

}  // namespace
}  // namespace usher::test
