#include "e2e/install/installation.h"

#include <algorithm>
#include <csignal>
#include <iostream>
#include <set>

#include <fmt/core.h>
#include <unistd.h>

#include "base/base64.h"
#include "base/files.h"
#include "tests/support/sanitizers.h"

namespace usher::test {
namespace {

constexpr const char* kReleaseSelector = "--selector=app.kubernetes.io/name=usher";

// Fills `root` with hard links to the image's files, which are built once.
void LinkImageFiles(const std::filesystem::path& root) {
  static const TempDir kImage;
  if (is_empty(kImage.GetPath()))
    RequireZeroExit(
        RunCommand({GetSourcePath("scripts/image-root"), GetUsherBinaryPath(), kImage.GetPath()}));
  RequireZeroExit(RunCommand({FindProgram("cp"), "--archive", "--link", kImage / ".", root}));
}

}  // namespace

std::string RequireZeroExit(const ProcessResult& result) {
  if (result.exit_status != 0) throw std::runtime_error(result.standard_output + result.standard_error);
  return result.standard_output;
}

void Installation::SetUp() {
  if (kSanitized) GTEST_SKIP() << "sanitizers need /proc, which the image's root directory lacks";
  LocalControlPlaneTest::SetUp();
  // Helm does not adopt the Secret that a --register-url run leaves.
  if (!IsSkipped()) cluster.Delete(MakeCertificateSecretReference());
}

void Installation::TearDown() {
  if (IsSkipped()) return;
  if (HasFailure()) {
    for (const Pod& pod : pods_)
      std::cerr << "usher's log:\n" << (pod.process ? pod.process->ReadStderr() : "");
  }
  RemoveInstallation();
  LocalControlPlaneTest::TearDown();
}

ProcessResult Installation::RunHelmUpgrade(json values, Command flags) {
  values["service"].emplace("port", service_port_);
  values.emplace("drainSeconds", 1);
  flags.append_range(
      Command{"--install", "--create-namespace", "--kubeconfig=" + cluster.GetKubeconfigPath()});
  return RunHelmOnChart("upgrade", values, flags);
}

std::string Installation::InstallChart(const json& values) {
  std::string notes = RequireZeroExit(RunHelmUpgrade(values));
  SyncServiceProxies();
  return notes;
}

void Installation::UninstallChart() {
  RequireZeroExit(RunCommand({FindProgram("helm"), "uninstall", "usher", "--ignore-not-found",
                              "--namespace=usher-system", "--kubeconfig=" + cluster.GetKubeconfigPath()}));
}

// Each step runs even if an earlier one fails.
void Installation::RemoveInstallation() {
  RunCleanup([this] { UnregisterWebhooks(cluster); });
  RunCleanup([this] { StopPods(); });
  RunCleanup([this] { UninstallChart(); });
  // Excludes the Namespace: no controller runs that could finalize it.
  const std::string kinds =
      "clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,secrets,configmaps,services,"
      "deployments,"
      "poddisruptionbudgets,resourcequotas";
  RunCleanup(
      [&] { RequireZeroExit(RunKubectl({"delete", kinds, "--namespace=usher-system", kReleaseSelector})); });
}

void Installation::SyncServiceProxies() {
  const json spec = GetReleaseObject("v1", "Service")["spec"];
  std::set<uint16_t> ports;
  for (const json& port : spec["ports"]) {
    if (port["targetPort"] == "webhook") ports.insert(port["port"].get<uint16_t>());
  }
  std::erase_if(proxies_, [&](const auto& entry) { return !ports.contains(entry.first); });
  for (const uint16_t port : ports)
    proxies_.try_emplace(port, spec["clusterIP"].get<std::string>(), port, backend_port_);
}

void Installation::MountVolumes(const json& pod_spec, const std::filesystem::path& root) {
  const auto write_file = [&](const std::string& directory, const std::string& name,
                              const std::string& content) {
    std::filesystem::create_directories(root.string() + directory);
    WriteFile(root.string() + directory + "/" + name, content);
  };
  const std::string account_path =
      cluster.GetObjectPath(GetReleaseObject("v1", "ServiceAccount", pod_spec["serviceAccountName"]));
  const json token_request =
      RequireOk(cluster.SendRequest({.method = "POST", .target = account_path + "/token", .body = "{}"}));
  const std::string account_directory = "/var/run/secrets/kubernetes.io/serviceaccount";
  write_file(account_directory, "token", token_request["status"]["token"]);
  write_file(account_directory, "ca.crt", ReadFile(GetControlPlane().GetCaPath()));

  for (const json& mount : pod_spec["containers"][0]["volumeMounts"]) {
    const json& volume =
        *std::ranges::find(pod_spec["volumes"], mount["name"], [](const json& item) { return item["name"]; });
    const bool is_secret = volume.contains("secret");
    const json source = is_secret ? GetReleaseObject("v1", "Secret", volume["secret"]["secretName"])
                                  : GetReleaseObject("v1", "ConfigMap", volume["configMap"]["name"]);
    for (const auto& [name, value] : source["data"].items()) {
      const std::string content = value;
      write_file(mount["mountPath"], name, is_secret ? DecodeBase64(content).value() : content);
    }
  }
}

void Installation::StartPod() {
  Pod& pod = pods_.emplace_back();
  pod.pod_template = GetReleaseObject("apps/v1", "Deployment")["spec"]["template"];
  // An upgrade finds the replicas that are still running from their Pod objects.
  json object = pod.pod_template;
  object.merge_patch(ParseYamlAsJson(
      "{apiVersion: v1, kind: Pod, metadata: {namespace: usher-system, generateName: usher-}}"));
  pod.object = RequireOk(cluster.Create(object));

  const json& spec = object["spec"];
  LinkImageFiles(pod.root.GetPath());
  MountVolumes(spec, pod.root.GetPath());
  RequireZeroExit(RunCommand({FindProgram("chmod"), "-R", "a+rX", pod.root.GetPath()}));
  Command command = MakeChrootPrefix(pod.root.GetPath(), spec["securityContext"]["runAsUser"]);
  command.emplace_back("/usr/bin/usher");
  for (const json& argument : spec["containers"][0]["args"]) command.push_back(argument);
  // The pod has no network namespace, so it needs ports of its own.
  const uint16_t port = FindFreePort();
  const uint16_t metrics_port = FindFreePort();
  command.push_back(fmt::format("--listen=127.0.0.1:{}", port));
  command.push_back(fmt::format("--metrics-listen=127.0.0.1:{}", metrics_port));
  Process& process = pod.process.emplace(
      command, Process::Options{
                   .environment = {"KUBERNETES_SERVICE_HOST=127.0.0.1",
                                   fmt::format("KUBERNETES_SERVICE_PORT={}", GetControlPlane().GetPort())}});
  const std::string probe_path = spec["containers"][0]["readinessProbe"]["httpGet"]["path"];
  WaitUntil("the pod to be ready", [&] {
    return !process.IsRunning() ||
           SendRawRequest(metrics_port, "GET " + probe_path + " HTTP/1.1\r\nConnection: close\r\n\r\n")
               .starts_with("HTTP/1.1 200");
  });
  if (!process.IsRunning()) throw std::runtime_error("the pod exited before it was ready");
  backend_port_ = port;
}

void Installation::RollOutDeployment() {
  if (pods_.back().pod_template == GetReleaseObject("apps/v1", "Deployment")["spec"]["template"]) return;
  Process& old_process = GetPodProcess();
  StartPod();
  old_process.SendSignal(SIGTERM);
  EXPECT_EQ(old_process.WaitForExit(), 0);
  RemoveOldestPod();
}

void Installation::RemoveOldestPod() {
  const json object = pods_.front().object;
  pods_.pop_front();
  if (!object.is_null()) cluster.Delete(object);
}

void Installation::StopPods() {
  while (!pods_.empty()) RemoveOldestPod();
}

ProcessResult Installation::RunKubectl(Command arguments, const std::string& input) {
  arguments.insert(arguments.begin(), {FindProgram("kubectl"), "--kubeconfig=" + cluster.GetKubeconfigPath(),
                                       "--cache-dir=" + kubectl_cache_.GetPath().string()});
  return RunCommand(arguments, {.input = input});
}

bool Installation::IsAllowed(const std::string& verb, const std::string& resource) {
  const ProcessResult result = RunKubectl({"auth", "can-i", verb, resource, "--namespace=usher-system",
                                           "--as=system:serviceaccount:usher-system:usher"});
  return !result.standard_output.starts_with("no") && RequireZeroExit(result).starts_with("yes");
}

json Installation::GetReleaseObject(const std::string& api_version, const std::string& kind,
                                    const std::string& name) {
  return RequireOk(cluster.Get({{"apiVersion", api_version},
                                {"kind", kind},
                                {"metadata", {{"namespace", "usher-system"}, {"name", name}}}}));
}

std::vector<json> Installation::ListEnabledWebhooks() {
  const json list = json::parse(
      RequireZeroExit(RunKubectl({"get", "mutatingwebhookconfigurations,validatingwebhookconfigurations",
                                  kReleaseSelector, "--output=json"})));
  std::vector<json> webhooks;
  for (const json& configuration : list["items"]) {
    for (const json& webhook : configuration.value("webhooks", json::array())) {
      if (webhook.contains("rules")) webhooks.push_back(webhook);
    }
  }
  return webhooks;
}

std::string Installation::CreateTlsSecret(const std::string& name) {
  const KeyPair ca = CreateCa();
  const KeyPair serving = IssueServingCertificate(ca, std::vector<std::string>{"usher.usher-system.svc"});
  cluster.StoreObject(
      {{"apiVersion", "v1"},
       {"kind", "Secret"},
       {"metadata", {{"namespace", "usher-system"}, {"name", name}}},
       {"stringData",
        {{"ca.crt", ca.certificate}, {"tls.crt", serving.certificate}, {"tls.key", serving.key}}}});
  return ca.certificate;
}

}  // namespace usher::test
