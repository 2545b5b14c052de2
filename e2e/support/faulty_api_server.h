#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "cluster/api_client.h"
#include "e2e/support/control_plane.h"
#include "e2e/support/sockets.h"

namespace usher::test {

// A proxy for GET requests to a real API server, which injects failures on demand.
class FaultyApiServer {
 public:
  // Returns the HTTP status with which to reject the request of `header`, or 0 to forward it.
  using FaultInjector = std::function<int(const std::string& header)>;

  explicit FaultyApiServer(const ControlPlane& control_plane);

  // Writes a kubeconfig for this proxy that reads its token from `token_file`, and returns its path.
  std::string WriteKubeconfig(const std::string& token_file) const;

  void SetFaultInjector(FaultInjector fault_injector);
  // Keeps the current watches open, but stops forwarding their events and their end.
  void StallWatches() { ++stall_count_; }

 private:
  void HandleConnection(TestSocket& client, const std::stop_token& stop);
  void ForwardRequest(TestSocket& client, const std::string& header, size_t initial_stall_count,
                      const std::stop_token& stop);

  TempDir directory_;
  KeyPair ca_ = CreateCa();
  KeyPair serving_pair_ = IssueServingCertificate(ca_, std::vector<std::string>{"127.0.0.1"});
  std::unique_ptr<ApiClient> upstream_client_;
  std::mutex mutex_;
  FaultInjector fault_injector_;
  std::atomic<size_t> stall_count_ = 0;
  TcpListener listener_{
      [this](TestSocket& client, const std::stop_token& stop) { HandleConnection(client, stop); }};
};

}  // namespace usher::test
