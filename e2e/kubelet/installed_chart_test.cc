// Tests the installed chart on a cluster with a kubelet. scripts/e2e-cluster installs the chart and runs
// them.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/text.h"
#include "e2e/support/batch_pods.h"
#include "e2e/support/fixtures.h"
#include "e2e/support/traffic_generator.h"
#include "tests/support/helm.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

// Allows for an image pull, and for a node under software emulation.
constexpr std::chrono::seconds kKubeletTimeout{300};

std::string RequireCommandSuccess(const ProcessResult& result) {
  if (result.exit_status != 0) throw std::runtime_error(result.standard_output + result.standard_error);
  return result.standard_output;
}

bool IsPodReady(const json& pod) {
  return std::ranges::any_of(pod["status"].value("conditions", json::array()), [](const json& condition) {
    return condition["type"] == "Ready" && condition["status"] == "True";
  });
}

// Returns a pod with `metadata` whose container prints the cpu.max of its cgroup every second.
json MakeCgroupReporterPod(const json& metadata) {
  json pod = ParseYamlAsJson(R"(
    apiVersion: v1
    kind: Pod
    spec:
      containers:
        - name: app
          command: [sh, -c, "while cat /sys/fs/cgroup/cpu.max; do sleep 1; done"]
          resources: {limits: {cpu: 200m, memory: 64Mi}})");
  const std::string image = GetEnvironmentVariable("USHER_E2E_BUSYBOX_IMAGE");
  pod["metadata"] = metadata;
  pod["spec"]["containers"][0]["image"] = image.empty() ? "docker.io/library/busybox:1" : image;
  return pod;
}

// TearDown restores the values that the release had before the test.
class InstalledChart : public testing::Test {
 protected:
  void SetUp() override {
    if (!IsUsherInstalled()) GTEST_SKIP() << "requires USHER_E2E_INSTALLED";
    cluster = &GetSharedCluster();
    original_values_ =
        json::parse(RunClusterCommand({FindProgram("helm"), "get", "values", "usher", "--output=json"}));
    StoreExampleCluster(*cluster);
    WaitForBatchPodAdmission(*cluster);
  }

  void TearDown() override {
    if (IsSkipped()) return;
    cluster->DeleteCreatedObjects();
    if (has_changed_values_) UpgradeRelease(json::object());
  }

  // Runs kubectl or helm in usher's namespace, and returns the standard output. Throws if `command` fails.
  std::string RunClusterCommand(Command command) const {
    command.append_range(Command{"--namespace=usher-system", "--kubeconfig=" + cluster->GetKubeconfigPath()});
    return RequireCommandSuccess(RunCommand(command));
  }

  // Upgrades the release to its original values merged with `values_patch`, and waits for the rollout.
  void UpgradeRelease(const json& values_patch) {
    json values = original_values_;
    values.merge_patch(values_patch);
    has_changed_values_ = true;
    RequireCommandSuccess(
        RunHelmOnChart("upgrade", values, {"--kubeconfig=" + cluster->GetKubeconfigPath()}));
    WaitForRollout();
  }

  // Waits until the Deployment's new pods are ready and its old pods have exited.
  void WaitForRollout() const {
    RunClusterCommand({FindProgram("kubectl"), "rollout", "status", "deployment/usher",
                       fmt::format("--timeout={}s", kKubeletTimeout.count())});
    const auto is_terminating = [](const json& pod) { return pod["metadata"].contains("deletionTimestamp"); };
    WaitUntil(
        "the old pods to exit", [&] { return std::ranges::none_of(ListUsherPods(), is_terminating); },
        kKubeletTimeout);
  }

  json ListUsherPods() const {
    return cluster->List(ParseYamlAsJson("{apiVersion: v1, kind: Pod, metadata: {namespace: usher-system}}"),
                         "labelSelector=app.kubernetes.io/name%3Dusher");
  }

  // Returns the API server's counters of failed calls to usher's webhooks, one sample per element.
  std::set<std::string> GetFailedCallSamples() const {
    const std::string metrics =
        cluster->GetClient().SendRequestOrThrow({.target = "/metrics", .accept = "text/plain"}).body;
    std::set<std::string> samples;
    for (const std::string_view line : SplitString(metrics, '\n')) {
      const bool is_failure = line.starts_with("apiserver_admission_webhook_fail_open_count") ||
                              line.contains(R"(error_type="calling_webhook_error")");
      if (is_failure && line.contains("usher.internal")) samples.emplace(line);
    }
    return samples;
  }

  // Waits until `pod` is ready, and returns the current object.
  json WaitForReadyPod(const json& pod) const {
    json current_pod;
    WaitUntil(
        "the pod to be ready",
        [&] {
          current_pod = RequireOk(cluster->Get(pod));
          // WaitUntil reports the last exception on timeout.
          if (!IsPodReady(current_pod)) throw std::runtime_error(current_pod["status"].dump());
          return true;
        },
        kKubeletTimeout);
    return current_pod;
  }

  // Waits until each of the last `line_count` log lines of `pod` is `expected_line`.
  void WaitForLogLine(const json& pod, const std::string& expected_line, size_t line_count = 1) const {
    const std::string target = fmt::format("{}/log?tailLines={}", cluster->GetObjectPath(pod), line_count);
    const std::string expected_log = JoinStrings(std::vector(line_count, expected_line), "\n") + "\n";
    WaitUntil(
        "the log line " + expected_line,
        [&] {
          const std::string log = cluster->GetClient().SendRequestOrThrow({.target = target}).body;
          if (log != expected_log) throw std::runtime_error("got " + log);
          return true;
        },
        kKubeletTimeout);
  }

  // Substitutes for Koordinator, which would report batch resources and schedule batch pods.
  void EnableBatchScheduling() const {
    const json batch_capacity =
        ParseYamlAsJson(R"({kubernetes.io/batch-cpu: "900", kubernetes.io/batch-memory: 1Gi})");
    const json node = {{"apiVersion", "v1"},
                       {"kind", "Node"},
                       {"metadata", {{"name", ListUsherPods().at(0)["spec"]["nodeName"]}}}};
    RequireOk(cluster->Patch(node, {{"status", {{"capacity", batch_capacity}}}}, "status"));
    RequireOk(cluster->Patch(MakeBatchProfileReference(), ParseYamlAsJson("spec: {schedulerName: null}")));
    WaitUntil(
        "the kubelet to report allocatable batch resources",
        [&] {
          return RequireOk(cluster->Get(node))["status"]["allocatable"].contains("kubernetes.io/batch-cpu");
        },
        kKubeletTimeout);
    WaitUntil("the profile update", [this] {
      return RequireOk(cluster->DryRunCreate(GetBatchPod()))["spec"]["schedulerName"] == "default-scheduler";
    });
  }

  Cluster* cluster = nullptr;

 private:
  json original_values_;
  bool has_changed_values_ = false;
};

TEST_F(InstalledChart, RunsReadyPodsWithoutRestarts) {
  const json pods = ListUsherPods();
  ASSERT_EQ(pods.size(), 2);
  for (const json& pod : pods) {
    EXPECT_TRUE(IsPodReady(pod)) << pod["status"];
    EXPECT_EQ(pod["status"]["containerStatuses"][0]["restartCount"], 0);
  }
}

TEST_F(InstalledChart, FailsNoCallDuringRollingRestart) {
  std::set<json> old_uids;
  for (const json& pod : ListUsherPods()) old_uids.insert(pod["metadata"]["uid"]);
  const auto initial_samples = GetFailedCallSamples();
  const TrafficGenerator traffic([this] { AdmitBatchPod(*cluster); }, 1);
  RunClusterCommand({FindProgram("kubectl"), "rollout", "restart", "deployment/usher"});
  WaitForRollout();
  traffic.WaitForCalls();
  EXPECT_EQ(GetFailedCallSamples(), initial_samples);
  for (const json& pod : ListUsherPods()) EXPECT_FALSE(old_uids.contains(pod["metadata"]["uid"]));
}

TEST_F(InstalledChart, RefusesTenantPodAndServesApiServerDuringRollingRestart) {
  // Starts a pod that repeatedly connects to each replica, and waits until it prints only `expected_state`.
  // usher keeps an allowed connection open while it waits for the TLS handshake, and closes a refused one at
  // once.
  const auto expect_connection_state = [&](const char* namespace_name, const char* pod_name,
                                           const std::string& expected_state) {
    // The shell reports each timeout on stderr, which is part of the log.
    std::string script = "exec 2>/dev/null; while sleep 1; do ";
    for (const json& replica : ListUsherPods()) {
      script += fmt::format(
          "timeout 3 nc {} 9443 -e cat; case $? in 0) echo closed;; 124|143) echo open;; *) echo error;; "
          "esac; ",
          replica["status"]["podIP"].get<std::string>());
    }
    json pod = MakeCgroupReporterPod({{"namespace", namespace_name}, {"name", pod_name}});
    pod["spec"]["containers"][0]["command"] = {"sh", "-c", script + "done"};
    WaitForLogLine(WaitForReadyPod(cluster->StoreObject(pod)), expected_state, 4);
    RequireOk(cluster->Delete(pod));
  };
  const auto initial_samples = GetFailedCallSamples();
  const TrafficGenerator traffic([this] { AdmitBatchPod(*cluster); }, 1);
  expect_connection_state("team", "caller-before", "closed");
  RunClusterCommand({FindProgram("kubectl"), "rollout", "restart", "deployment/usher"});
  WaitForRollout();
  expect_connection_state("team", "caller-after", "closed");
  expect_connection_state("kube-system", "caller", "open");
  traffic.WaitForCalls();
  EXPECT_EQ(GetFailedCallSamples(), initial_samples);
}

TEST_F(InstalledChart, FailsNoCallDuringUpgradeFromAuditToEnforce) {
  json values = ParseYamlAsJson(R"(
    mode: audit
    plugins: ["*", class-entitlements]
    config:
      class-entitlements:
        - {namespaceSelector: {}, qosClasses: [BE], priorityClasses: [koord-batch], priorityClassNames: [koord-batch]})");
  const json unentitled_pod = ApplyTestDefaults(
      ParseYamlAsJson("metadata: {namespace: analytics, labels: {koordinator.sh/qosClass: LS}}"));
  const auto initial_samples = GetFailedCallSamples();
  const TrafficGenerator traffic([this] { RequireOk(cluster->DryRunCreate(GetBatchPod())); }, 1);

  UpgradeRelease(values);
  const ClusterResponse audit_response = cluster->DryRunCreate(unentitled_pod);
  EXPECT_TRUE(audit_response.IsSuccess()) << audit_response.GetMessage();
  EXPECT_THAT(audit_response.warnings, testing::Contains(HasSubstr("entitlement.")));
  EXPECT_EQ(GetFailedCallSamples(), initial_samples) << "from enforce to audit";

  const auto audit_samples = GetFailedCallSamples();
  values["mode"] = "enforce";
  UpgradeRelease(values);
  traffic.WaitForCalls();
  AdmitBatchPod(*cluster);
  EXPECT_THAT(cluster->DryRunCreate(unentitled_pod).GetMessage(), HasSubstr("entitlement."));
  EXPECT_EQ(GetFailedCallSamples(), audit_samples) << "from audit to enforce";
}

TEST_F(InstalledChart, RunsTranslatedPodOnBatchResources) {
  EnableBatchScheduling();
  const json pod = WaitForReadyPod(cluster->StoreObject(MakeCgroupReporterPod(GetBatchPod()["metadata"])));
  EXPECT_EQ(pod["spec"]["containers"][0]["resources"]["requests"],
            ParseYamlAsJson(R"({kubernetes.io/batch-cpu: "200", kubernetes.io/batch-memory: 64Mi})"));
  EXPECT_EQ(pod["status"]["qosClass"], "BestEffort");
  // The kubelet sets no quota for batch resources.
  WaitForLogLine(pod, "max 100000");
}

TEST_F(InstalledChart, ExposesLimitsOfTranslatedPodInVariablesAndVolumes) {
  EnableBatchScheduling();
  json pod = MakeCgroupReporterPod(GetBatchPod()["metadata"]);
  pod["metadata"]["name"] = "downward-api";
  pod["spec"]["containers"][0].update(ParseYamlAsJson(R"yaml(
    command: [sh, -c, "echo $MEMORY_MIB $MILLICORES `cat /limits/memory` `cat /projected/cores`; sleep 3600"]
    env:
      - {name: MEMORY_MIB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
      - {name: MILLICORES, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
    volumeMounts: [{name: limits, mountPath: /limits}, {name: projected, mountPath: /projected}])yaml"));
  pod["spec"]["volumes"] = ParseYamlAsJson(R"(
    - name: limits
      downwardAPI: {items: [{path: memory, resourceFieldRef: {containerName: app, resource: limits.memory}}]}
    - name: projected
      projected:
        sources:
          - downwardAPI: {items: [{path: cores, resourceFieldRef: {containerName: app, resource: limits.cpu}}]})");

  const json running_pod = WaitForReadyPod(cluster->StoreObject(pod));
  EXPECT_EQ(running_pod["status"]["qosClass"], "BestEffort");
  WaitForLogLine(running_pod, "64 200 67108864 1");
}

TEST_F(InstalledChart, ResizesContainerCgroupWithoutRestart) {
  UpgradeRelease(ParseYamlAsJson(R"(plugins: ["*", podscale-resizer])"));
  const json pod =
      WaitForReadyPod(cluster->StoreObject(MakeCgroupReporterPod({{"namespace", "team"}, {"name", "web"}})));
  WaitForLogLine(pod, "20000 100000");

  cluster->StoreObject(ParseYamlAsJson(R"(
    apiVersion: systemautoscaler.polimi.it/v1beta1
    kind: ServiceLevelAgreement
    metadata: {name: fast, namespace: team}
    spec: {metric: {responseTime: 100m}, defaultResources: {cpu: 200m}, service: {selector: {}, container: app}})"));
  const json pod_scale = cluster->StoreObject(ParseYamlAsJson(R"(
    apiVersion: systemautoscaler.polimi.it/v1beta1
    kind: PodScale
    metadata: {name: web, namespace: team}
    spec: {serviceLevelAgreement: fast, service: cart, namespace: team, pod: web, container: app, desired: {cpu: 400m}}
    status: {})"));
  WaitForLogLine(pod, "40000 100000");
  RequireOk(cluster->Patch(pod_scale, ParseYamlAsJson("spec: {desired: {cpu: 300m}}")));
  WaitForLogLine(pod, "30000 100000");

  const json container_status = RequireOk(cluster->Get(pod))["status"]["containerStatuses"][0];
  EXPECT_EQ(container_status["containerID"], pod["status"]["containerStatuses"][0]["containerID"]);
  EXPECT_EQ(container_status["restartCount"], 0);
}

}  // namespace
}  // namespace usher::test
