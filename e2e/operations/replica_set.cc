#include "e2e/operations/replica_set.h"

#include "e2e/support/batch_pods.h"

namespace usher::test {

void ReplicaSetTest::SetUp() {
  LocalControlPlaneTest::SetUp();
  if (!IsSkipped()) StoreExampleCluster(cluster);
}

void ReplicaSetTest::TearDown() {
  if (IsSkipped()) return;
  ushers_.clear();
  UnregisterWebhooks(cluster);
  cluster.Delete(MakeCertificateSecretReference());
  LocalControlPlaneTest::TearDown();
}

UsherProcess& ReplicaSetTest::StartReplica(Command flags) {
  flags.insert(flags.end(), {"--kubeconfig=" + cluster.GetKubeconfigPath(), "--failure-policy=pods=Fail",
                             "--webhook-timeout=30",
                             "--register-url=https://127.0.0.1:" + std::to_string(service_.GetPort())});
  return ushers_.emplace_back(flags, UsherProcess::Options{.wait_until_ready = false});
}

void ReplicaSetTest::SetEndpoints(const std::vector<UsherProcess*>& ushers) {
  std::vector<uint16_t> ports;
  for (const UsherProcess* usher : ushers) {
    WaitUntil("a replica to be ready", [&] { return usher->IsReady(); });
    ports.push_back(usher->GetPort());
  }
  const std::scoped_lock lock(mutex_);
  endpoint_ports_ = ports;
}

void ReplicaSetTest::RelayConnection(TestSocket& client, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (endpoint_ports_.empty()) return;
  TestSocket endpoint =
      TestSocket::ConnectToPort(endpoint_ports_[connection_count_++ % endpoint_ports_.size()]);
  lock.unlock();
  RelayBytes(client, endpoint, stop);
}

}  // namespace usher::test
