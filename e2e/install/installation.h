#pragma once

#include <atomic>
#include <list>
#include <map>
#include <optional>

#include "e2e/install/service_proxy.h"
#include "e2e/support/fixtures.h"
#include "tests/support/helm.h"

namespace usher::test {

// Installs the chart, and does the jobs of the Deployment controller, the kubelet and kube-proxy for it.
class Installation : public LocalControlPlaneTest {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Runs `helm upgrade --install` with `values`, in which service.port defaults to GetServicePort().
  ProcessResult RunHelmUpgrade(json values, Command flags = {});
  // Like RunHelmUpgrade, then calls SyncServiceProxies. Returns the release notes, or throws if Helm fails.
  std::string InstallChart(const json& values = json::object());
  void UninstallChart();
  // Stops the pods and deletes usher's objects, however they were installed.
  void RemoveInstallation();

  // Listens on the Service's current webhook ports, and on no others.
  void SyncServiceProxies();
  uint16_t GetServicePort() const { return service_port_; }

  // Runs the Deployment's pod in the image's root directory, with its user, volumes and service account. Once
  // the pod is ready, routes new connections to it.
  void StartPod();
  // Replaces the running pod, with a graceful shutdown, if the Deployment's pod template has changed.
  void RollOutDeployment();
  void StopPods();
  // Returns the process of the newest pod.
  Process& GetPodProcess() { return *pods_.back().process; }

  ProcessResult RunKubectl(Command arguments, const std::string& input = "");
  // Returns whether usher's service account may perform `verb` on `resource` in usher's namespace.
  bool IsAllowed(const std::string& verb, const std::string& resource);
  // Returns the object `name` in usher's namespace, or the cluster-scoped one. Throws if it does not exist.
  json GetReleaseObject(const std::string& api_version, const std::string& kind,
                        const std::string& name = "usher");
  // Returns the webhooks that have rules, from all of usher's configurations.
  std::vector<json> ListEnabledWebhooks();
  // Creates the TLS Secret `name` with a certificate for the Service. Returns its new CA, in PEM.
  std::string CreateTlsSecret(const std::string& name);

 private:
  struct Pod {
    TempDir root;
    json pod_template;
    json object;
    std::optional<Process> process;
  };

  void MountVolumes(const json& pod_spec, const std::filesystem::path& root);
  void RemoveOldestPod();

  TempDir kubectl_cache_;
  uint16_t service_port_ = FindFreePort();
  std::atomic<uint16_t> backend_port_ = 0;
  std::map<uint16_t, ServiceProxy> proxies_;
  std::list<Pod> pods_;
};

// Throws, with the process's output, unless `result` has exit status 0. Returns its standard output.
std::string RequireZeroExit(const ProcessResult& result);

}  // namespace usher::test
