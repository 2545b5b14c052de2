#include <filesystem>
#include <optional>

#include "base/base64.h"
#include "base/files.h"
#include "base/text.h"
#include "e2e/install/installation.h"
#include "e2e/support/batch_pods.h"
#include "e2e/support/traffic_generator.h"

namespace usher::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kStagedNote = "run the same `helm upgrade` again";

// Creates pods continuously during upgrades, and expects the API server to count no failed webhook call.
class Upgrade : public Installation {
 protected:
  void SetUp() override {
    Installation::SetUp();
    if (!IsSkipped()) StoreExampleCluster(cluster);
  }

  void TearDown() override {
    if (traffic_) {
      traffic_.reset();
      RunCleanup([this] { EXPECT_EQ(CountFailedCalls(), initial_failure_count_); });
    }
    Installation::TearDown();
  }

  // Starts a pod of the installed release, and then the traffic.
  void StartPodAndTraffic() {
    StartPod();
    WaitUntil("a webhook call to succeed", [this] {
      initial_failure_count_ = CountFailedCalls();
      cluster.DryRunCreate(GetBatchPod());
      return CountFailedCalls() == initial_failure_count_;
    });
    traffic_.emplace([this] { cluster.DryRunCreate(GetBatchPod()); }, 1);
  }

  // Upgrades to `values`, lets the old replica serve under the new objects, and replaces it. Returns the
  // release notes.
  std::string UpgradeTo(const json& values) {
    ProcessResult helm = RunHelmUpgrade(values);
    FinishRollout();
    if (helm.standard_error.contains("conflict") && helm.standard_error.contains("caBundle")) {
      ++conflict_count;
      helm = RunHelmUpgrade(values, {"--force-conflicts"});
      FinishRollout();
    }
    EXPECT_EQ(CountFailedCalls(), initial_failure_count_) << "after the upgrade to " << values;
    return RequireZeroExit(helm);
  }

  // Repeats UpgradeTo as often as the release notes instruct. Returns the number of upgrades.
  int CompleteUpgradeTo(const json& values) {
    int upgrade_count = 1;
    while (UpgradeTo(values).contains(kStagedNote) && upgrade_count < 6) ++upgrade_count;
    return upgrade_count;
  }

  void FinishRollout() {
    traffic_->WaitForCalls();
    SyncServiceProxies();
    RollOutDeployment();
    traffic_->WaitForCalls();
  }

  // Installs what the 0.1.0 chart rendered under `values`: no standby webhooks, and no access to the other
  // mode's configuration.
  void InstallWithoutStandbyWebhooks(json values) {
    values["service"]["port"] = GetServicePort();
    values["drainSeconds"] = 1;
    const json standby_name = values["mode"] == "audit" ? "usher" : "000-usher-audit";
    std::string manifest;
    for (json object : RenderChart(values)) {
      if (object["kind"] == "MutatingWebhookConfiguration" && object["metadata"]["name"] == standby_name)
        continue;
      if (object.contains("webhooks")) {
        std::erase_if(object["webhooks"].get_ref<json::array_t&>(),
                      [](const json& webhook) { return !webhook.contains("rules"); });
      }
      if (object["kind"] == "ClusterRole") {
        std::erase_if(object["rules"].get_ref<json::array_t&>(), [&](const json& rule) {
          return rule["resources"][0] == "mutatingwebhookconfigurations" &&
                 rule.value("resourceNames", json()) == json::array({standby_name});
        });
      }
      manifest += "---\n" + object.dump() + "\n";
    }
    const TempDir chart;
    std::filesystem::create_directory(chart / "templates");
    WriteFile(chart / "Chart.yaml", "{apiVersion: v2, name: usher, version: 0.1.0}");
    WriteFile(chart / "manifest", manifest);
    WriteFile(chart / "templates/all.yaml", R"({{ .Files.Get "manifest" }})");
    RequireZeroExit(
        RunCommand({FindProgram("helm"), "install", "usher", chart.GetPath(), "--namespace=usher-system",
                    "--create-namespace", "--kubeconfig=" + cluster.GetKubeconfigPath()}));
    SyncServiceProxies();
  }

  std::string GetCaBundle() {
    return DecodeBase64(ListEnabledWebhooks().at(0)["clientConfig"].value("caBundle", "")).value();
  }

  int conflict_count = 0;

 private:
  // Returns the number of webhook calls that have failed open or closed, from the API server's metrics.
  double CountFailedCalls() {
    const std::string metrics =
        cluster.GetClient().SendRequestOrThrow({.target = "/metrics", .accept = "text/plain"}).body;
    double count = 0;
    for (const std::string_view line : SplitString(metrics, '\n')) {
      if (line.starts_with("apiserver_admission_webhook_fail_open_count{") ||
          line.contains(R"(error_type="calling_webhook_error")"))
        count += std::stod(std::string(line.substr(line.rfind(' '))));
    }
    return count;
  }

  double initial_failure_count_ = 0;
  std::optional<TrafficGenerator> traffic_;
};

// Returns values that enable both kinds of fail-closed pod webhook.
json MakeFailClosedValues() {
  return ParseYamlAsJson(R"(
    plugins: ["*", class-entitlements]
    config:
      class-entitlements: [{namespaceSelector: {}, qosClasses: [BE], priorityClasses: [koord-batch], priorityClassNames: [koord-batch]}]
    webhooks: {pods: {failClosedIn: {key: kubernetes.io/metadata.name, values: [analytics]}}})");
}

TEST_F(Upgrade, FailsNoCallBetweenAuditAndEnforce) {
  InstallChart({{"mode", "audit"}});
  StartPodAndTraffic();
  EXPECT_EQ(CompleteUpgradeTo(MakeFailClosedValues()), 1);
  AdmitBatchPod(cluster);
  CompleteUpgradeTo({{"mode", "audit"}});
  EXPECT_THAT(RequireOk(cluster.DryRunCreate(GetBatchPod()))["spec"].dump(), Not(HasSubstr("batch-cpu")));
  EXPECT_EQ(conflict_count, 0);
}

// GitOps tools apply the output of `helm template`, which cannot read the installed release.
TEST_F(Upgrade, FailsNoCallBetweenAuditAndEnforceWithoutHelmRelease) {
  const auto apply_values = [this](json values) {
    values["service"]["port"] = GetServicePort();
    values["drainSeconds"] = 1;
    RequireZeroExit(RunKubectl({"apply", "--server-side", "--filename=-"},
                               RequireZeroExit(RunHelmOnChart("template", values))));
    SyncServiceProxies();
  };
  cluster.EnsureNamespace("usher-system");
  apply_values({{"mode", "audit"}});
  StartPodAndTraffic();
  apply_values(MakeFailClosedValues());
  FinishRollout();
  AdmitBatchPod(cluster);
}

TEST_F(Upgrade, CopiesCaBundleToNewWebhooksAfterFirstRelease) {
  InstallWithoutStandbyWebhooks({{"mode", "audit"}});
  StartPod();
  const std::string ca_bundle = GetCaBundle();
  // No replica runs during these two upgrades, so only the chart can set or keep caBundle.
  StopPods();
  for (int revision = 2; revision <= 3; ++revision) {
    InstallChart(MakeFailClosedValues());
    for (const json& webhook : ListEnabledWebhooks())
      EXPECT_EQ(webhook["clientConfig"].value("caBundle", ""), EncodeBase64(ca_bundle)) << webhook["name"];
  }
}

TEST_F(Upgrade, FailsNoCallAfterFirstRelease) {
  InstallWithoutStandbyWebhooks({{"mode", "audit"}});
  StartPodAndTraffic();
  UpgradeTo(MakeFailClosedValues());
  AdmitBatchPod(cluster);
  UpgradeTo({{"mode", "audit"}});
  EXPECT_EQ(conflict_count, 0);
}

TEST_F(Upgrade, KeepsReadPermissionsWhileOldReplicasRun) {
  // A missing PriorityClass makes the plugin `profiles` read the API server in every review.
  RequireOk(
      cluster.Patch(MakeBatchProfileReference(), ParseYamlAsJson("spec: {priorityClassName: missing}")));
  InstallChart();
  StartPodAndTraffic();
  const json values = ParseYamlAsJson("plugins: [gpu-resources]");
  EXPECT_THAT(InstallChart(values), HasSubstr("revoke the read permissions"));
  EXPECT_FALSE(IsAllowed("patch", "podscales"));
  // The Deployment is already up to date here, so only the Pod shows that an old replica runs.
  EXPECT_THAT(UpgradeTo(values), HasSubstr(kStagedNote));
  EXPECT_TRUE(IsAllowed("list", "priorityclasses"));
  EXPECT_THAT(UpgradeTo(values), Not(HasSubstr(kStagedNote)));
  EXPECT_FALSE(IsAllowed("list", "priorityclasses"));
}

TEST_F(Upgrade, FailsNoCallWhenPortsChange) {
  InstallChart();
  StartPodAndTraffic();
  const uint16_t port = FindFreePort();
  EXPECT_EQ(
      CompleteUpgradeTo({{"service", {{"port", port}}}, {"ports", {{"webhook", 8443}, {"metrics", 9090}}}}),
      3);
  EXPECT_EQ(GetReleaseObject("v1", "Service")["spec"]["ports"].size(), 2);
  EXPECT_EQ(ListEnabledWebhooks().at(0)["clientConfig"]["service"]["port"], port);
}

json MakeSecretValues(const std::string& secret_name, const std::string& ca) {
  return {{"certificates", {{"mode", "secret"}, {"secretName", secret_name}, {"caBundle", ca}}}};
}

TEST_F(Upgrade, FailsNoCallBetweenSelfManagedAndSecrets) {
  InstallChart();
  StartPodAndTraffic();
  std::string ca;
  for (const char* secret_name : {"first-tls", "second-tls"}) {
    ca = "# A comment, which usher does not inject.\n" + CreateTlsSecret(secret_name);
    EXPECT_EQ(CompleteUpgradeTo(MakeSecretValues(secret_name, ca)), 3);
    EXPECT_EQ(GetCaBundle(), ca);
    EXPECT_FALSE(IsAllowed("get", "secret/usher-certificates"));
  }
  EXPECT_EQ(CompleteUpgradeTo(json::object()), 2);
  EXPECT_FALSE(GetReleaseObject("v1", "Secret", "usher-certificates")["data"].contains("additional-ca.crt"));
  // Only the removal of the self-managed CA takes caBundle from another field manager.
  EXPECT_EQ(conflict_count, 1);
}

// The test does the jobs of cert-manager: it issues the Secret, and injects its CA.
TEST_F(Upgrade, FailsNoCallToAndFromCertManager) {
  cluster.StoreObject(ParseYamlAsJson(R"(
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: certificates.cert-manager.io}
    spec:
      group: cert-manager.io
      scope: Namespaced
      names: {kind: Certificate, plural: certificates}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}})"));
  const auto is_injection_requested = [this] {
    return GetReleaseObject("admissionregistration.k8s.io/v1",
                            "ValidatingWebhookConfiguration")["metadata"]["annotations"]
        .contains("cert-manager.io/inject-ca-from");
  };
  InstallChart();
  StartPodAndTraffic();
  json values = ParseYamlAsJson("certificates: {mode: cert-manager, issuerRef: {name: internal}}");
  EXPECT_THAT(UpgradeTo(values), HasSubstr(kStagedNote));
  EXPECT_FALSE(is_injection_requested());
  const std::string ca =
      CreateTlsSecret(GetReleaseObject("cert-manager.io/v1", "Certificate")["spec"]["secretName"]);
  EXPECT_EQ(CompleteUpgradeTo(values), 3);
  EXPECT_TRUE(is_injection_requested());
  for (const char* kind : {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}) {
    const json example = {{"apiVersion", "admissionregistration.k8s.io/v1"}, {"kind", kind}};
    for (json configuration : cluster.List(example)) {
      configuration.update(example);
      for (json& webhook : configuration["webhooks"]) webhook["clientConfig"]["caBundle"] = EncodeBase64(ca);
      RequireOk(cluster.Patch(configuration, {{"webhooks", configuration["webhooks"]}}));
    }
  }

  values["certificates"]["issuerRef"]["name"] = "other";
  EXPECT_THAT(RunHelmUpgrade(values).standard_error, HasSubstr("which issuer other would overwrite"));
  EXPECT_EQ(CompleteUpgradeTo(json::object()), 2);
  EXPECT_FALSE(is_injection_requested());
  EXPECT_EQ(conflict_count, 0);
}

}  // namespace
}  // namespace usher::test
