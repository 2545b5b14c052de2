#include <csignal>

#include "e2e/operations/replica_set.h"
#include "e2e/support/batch_pods.h"
#include "e2e/support/traffic_generator.h"
#include "server/limits.h"

namespace usher::test {
namespace {

using Restarts = ReplicaSetTest;

// The API server closes an idle connection after this long, and never retries on one that usher closed.
static_assert(kIdleTimeout > std::chrono::seconds(90));

TEST_F(Restarts, FailNoCallWhenEndpointsLag) {
  std::vector<UsherProcess*> old_replicas = {&StartReplica(), &StartReplica()};
  SetEndpoints(old_replicas);
  WaitForBatchPodAdmission(cluster);
  const TrafficGenerator traffic([this] { AdmitBatchPod(cluster); }, 4);
  std::vector<UsherProcess*> endpoints = old_replicas;
  for (size_t i = 0; i < old_replicas.size(); ++i) {
    UsherProcess& successor = StartReplica();
    SetEndpoints({endpoints[0], endpoints[1], &successor});
    old_replicas[i]->GetProcess().SendSignal(SIGTERM);
    WaitUntil("usher to be unready", [&] { return !old_replicas[i]->IsReady(); });
    const double review_count = old_replicas[i]->GetMetricValue("usher_reviews_total");
    endpoints[i] = &successor;
    WaitUntil("the draining replica to serve a review", [&] {
      ReviewBatchPod(*old_replicas[i]);
      return old_replicas[i]->GetMetricValue("usher_reviews_total") > review_count;
    });
    traffic.WaitForCalls();
    SetEndpoints(endpoints);
  }
  for (UsherProcess* replica : old_replicas) EXPECT_EQ(replica->GetProcess().WaitForExit(), 0);
  traffic.WaitForCalls();
}

TEST_F(Restarts, KeepIdleConnectionOpen) {
  SetEndpoints({&StartReplica()});
  WaitForBatchPodAdmission(cluster);
  WaitUntil("a call on pooled connections", [this] {
    const size_t previous_count = GetConnectionCount();
    AdmitBatchPod(cluster);
    return GetConnectionCount() == previous_count;
  });
  const size_t pooled_count = GetConnectionCount();
  std::this_thread::sleep_for(kTransferTimeout + std::chrono::seconds(2));
  AdmitBatchPod(cluster);
  EXPECT_EQ(GetConnectionCount(), pooled_count);
}

TEST_F(Restarts, ReplaceMutatingConfigurationInAuditMode) {
  UsherProcess& enforcing = StartReplica();
  SetEndpoints({&enforcing});
  enforcing.Kill();
  SetEndpoints({&StartReplica({"--mode=audit"})});
  std::vector<std::string> names;
  for (const json& configuration : cluster.List(ParseYamlAsJson(
           "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration}"))) {
    names.push_back(configuration["metadata"]["name"]);
    for (const json& webhook : configuration["webhooks"]) EXPECT_EQ(webhook["failurePolicy"], "Ignore");
  }
  EXPECT_THAT(names, testing::ElementsAre(testing::Lt("katalyst"), "zzz-usher-late"));
}

TEST(Drain, ClosesConnectionsAfterResponseUntilSecondSignal) {
  UsherProcess usher({"--state=" + GetSourcePath("examples/cluster").string(), "--drain-time=1h"});
  const std::string review = MakeAdmissionReview({.object = GetBatchPod()}).dump();
  TestSocket peer = TestSocket::ConnectToPort(usher.GetPort());
  ASSERT_TRUE(peer.PerformClientHandshake());
  const auto send_review = [&] {
    peer.SendBytes(MakeMutateHeader(review.size()) + review);
    return peer.ReceiveMessage();
  };
  using testing::HasSubstr;
  EXPECT_THAT(send_review(),
              testing::AllOf(HasSubstr("200 OK"), testing::Not(HasSubstr("Connection: close"))));

  usher.GetProcess().SendSignal(SIGTERM);
  WaitUntil("usher to be unready", [&] { return !usher.IsReady(); });
  EXPECT_TRUE(usher.SendProbe("/livez").IsSuccess());
  EXPECT_THAT(send_review(), testing::AllOf(HasSubstr("200 OK"), HasSubstr("Connection: close")));
  EXPECT_EQ(peer.ReceiveMessage(), "");

  usher.GetProcess().SendSignal(SIGTERM);
  EXPECT_EQ(usher.GetProcess().WaitForExit(), 0);
}

}  // namespace
}  // namespace usher::test
