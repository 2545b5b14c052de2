#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <vector>

#include "e2e/support/fixtures.h"
#include "e2e/support/sockets.h"

namespace usher::test {

// Runs usher replicas behind one port that behaves like a Service: a connection stays with its first
// endpoint, and a connection to a stopped endpoint fails. The pod webhooks fail closed, so that every failed
// call is visible.
class ReplicaSetTest : public LocalControlPlaneTest {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Starts a replica with `flags`, without waiting for readiness. It receives no calls until SetEndpoints.
  UsherProcess& StartReplica(Command flags = {});
  // Waits until `ushers` are ready, and routes new connections to them.
  void SetEndpoints(const std::vector<UsherProcess*>& ushers);

  size_t GetConnectionCount() const { return connection_count_; }

 private:
  void RelayConnection(TestSocket& client, const std::stop_token& stop);

  std::mutex mutex_;
  std::vector<uint16_t> endpoint_ports_;
  std::atomic<size_t> connection_count_ = 0;
  TcpListener service_{
      [this](TestSocket& client, const std::stop_token& stop) { RelayConnection(client, stop); }};
  std::list<UsherProcess> ushers_;
};

}  // namespace usher::test
