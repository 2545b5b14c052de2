#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

namespace usher::test {

// Does kube-proxy's job for one Service port: forwards each new TCP connection to the loopback port that is
// in `backend_port` at that moment.
class ServiceProxy {
 public:
  // Listens on `cluster_ip`, which must be a loopback address. `backend_port` must outlive the proxy.
  ServiceProxy(const std::string& cluster_ip, uint16_t port, const std::atomic<uint16_t>& backend_port);
  ~ServiceProxy();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace usher::test
