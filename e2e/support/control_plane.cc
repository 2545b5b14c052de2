#include "e2e/support/control_plane.h"

#include <random>

#include <fmt/core.h>

#include "base/files.h"
#include "certs/issuer.h"
#include "cluster/api_client.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

std::string FormatLoopbackUrl(const char* scheme, uint16_t port) {
  return fmt::format("{}://127.0.0.1:{}", scheme, port);
}

}  // namespace

ControlPlane::ControlPlane(Command api_server_flags) : extra_flags_(std::move(api_server_flags)) {
  const KeyPair ca = CreateCa();
  const KeyPair serving_pair =
      IssueServingCertificate(ca, std::vector<std::string>{"127.0.0.1", "localhost"});
  WriteFile(GetCaPath(), ca.certificate);
  WriteFile(directory_ / "serving.crt", serving_pair.certificate);
  WriteFile(directory_ / "serving.key", serving_pair.key);
  WriteFile(GetServiceAccountKeyPath(), ca.key);
  std::random_device random;
  const std::string token = fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  WriteFile(directory_ / "users.csv", token + ",admin,admin,system:masters\n");
  WriteKubeconfig("kubeconfig", token);

  const std::string client_url = FormatLoopbackUrl("http", etcd_port_);
  etcd_.emplace(Command{FindProgram("etcd"), "--data-dir=" + directory_ / "etcd",
                        "--listen-client-urls=" + client_url, "--advertise-client-urls=" + client_url,
                        "--listen-peer-urls=" + FormatLoopbackUrl("http", FindFreePort()),
                        "--unsafe-no-fsync"});
  StartApiServer();
}

std::string ControlPlane::WriteKubeconfig(const std::string& name, const std::string& token) const {
  json config = ParseYamlAsJson(R"(
    apiVersion: v1
    kind: Config
    current-context: usher
    contexts: [{name: usher, context: {cluster: usher, user: usher}}]
    clusters: [{name: usher}]
    users: [{name: usher}])");
  config["clusters"][0]["cluster"] = {{"server", FormatLoopbackUrl("https", port_)},
                                      {"certificate-authority", GetCaPath()}};
  config["users"][0]["user"]["token"] = token;
  WriteFile(directory_ / name, config.dump(2));
  return directory_ / name;
}

void ControlPlane::StartApiServer() {
  Command command = {FindProgram("kube-apiserver"), "--etcd-servers=" + FormatLoopbackUrl("http", etcd_port_),
                     "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
                     fmt::format("--secure-port={}", port_), "--tls-cert-file=" + directory_ / "serving.crt",
                     "--tls-private-key-file=" + directory_ / "serving.key",
                     "--token-auth-file=" + directory_ / "users.csv", "--authorization-mode=RBAC",
                     "--service-account-issuer=usher-e2e", "--service-account-key-file=" + GetCaPath(),
                     "--service-account-signing-key-file=" + GetServiceAccountKeyPath(),
                     "--service-cluster-ip-range=127.64.0.0/16",
                     // The endpoint reconciler rejects a loopback address, and the ServiceAccount plugin
                     // requires a controller.
                     "--endpoint-reconciler-type=none", "--disable-admission-plugins=ServiceAccount"};
  command.append_range(extra_flags_);
  api_server_.emplace(command);
  const auto client = CreateApiClient(ClientConfig::LoadKubeconfig(GetKubeconfigPath()));
  const auto has_stopped = [this] { return !api_server_->IsRunning() || !etcd_->IsRunning(); };
  WaitUntil(
      "the API server",
      [&] { return has_stopped() || client->SendRequest({.target = "/readyz"}).IsSuccess(); },
      std::chrono::seconds(300));
  if (has_stopped())
    throw std::runtime_error("the control plane stopped:\n" + etcd_->ReadStderr() +
                             api_server_->ReadStderr());
}

}  // namespace usher::test
