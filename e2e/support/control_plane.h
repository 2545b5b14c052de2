#pragma once

#include <optional>
#include <string>

#include "tests/support/process.h"

namespace usher::test {

// A real etcd and kube-apiserver on loopback, which stop when this object is destroyed. There are no nodes
// and no controllers.
class ControlPlane {
 public:
  // Returns once the API server is ready.
  explicit ControlPlane(Command api_server_flags = {});

  // Returns the path of a cluster-admin kubeconfig.
  std::string GetKubeconfigPath() const { return directory_ / "kubeconfig"; }
  // Writes a kubeconfig file `name` that authenticates with `token`, and returns its path.
  std::string WriteKubeconfig(const std::string& name, const std::string& token) const;

  uint16_t GetPort() const { return port_; }
  uint16_t GetEtcdPort() const { return etcd_port_; }
  // Returns the path of the CA certificate that signed the API server's certificate.
  std::string GetCaPath() const { return directory_ / "ca.crt"; }
  // Returns the path of the key that signs ServiceAccount tokens.
  std::string GetServiceAccountKeyPath() const { return directory_ / "tokens.key"; }

  // A restarted API server keeps its port and its data.
  void StopApiServer() { api_server_.reset(); }
  void StartApiServer();

 private:
  TempDir directory_;
  Command extra_flags_;
  uint16_t port_ = FindFreePort();
  uint16_t etcd_port_ = FindFreePort();
  std::optional<Process> etcd_;
  std::optional<Process> api_server_;
};

}  // namespace usher::test
