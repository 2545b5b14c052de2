// Tests ElasticQuota writes through two replicas behind a round-robin load balancer.
#include "e2e/support/fixtures.h"
#include "model/koordinator/quota.h"

namespace usher::test {
namespace {

using koordinator::kQuotaIsParentLabel;
using koordinator::kQuotaNamespacesAnnotation;
using koordinator::kQuotaParentLabel;
using koordinator::kQuotaTreeLabel;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kRoundCount = 50;

json MakeQuota(const std::string& name, int min_cpu, const json& labels = json::object()) {
  return {{"apiVersion", "scheduling.sigs.k8s.io/v1alpha1"},
          {"kind", "ElasticQuota"},
          {"metadata", {{"name", name}, {"namespace", "quotas"}, {"labels", labels}}},
          {"spec", {{"min", {{"cpu", min_cpu}}}, {"max", {{"cpu", 100}}}}}};
}

json MakeParentQuota(const std::string& name, int min_cpu) {
  return MakeQuota(name, min_cpu, {{kQuotaIsParentLabel, "true"}, {kQuotaTreeLabel, "tree-" + name}});
}

json MakeChildQuota(const std::string& parent, const std::string& name, int min_cpu) {
  return MakeQuota(name, min_cpu, {{kQuotaParentLabel, parent}});
}

class QuotaReplicas : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    if (IsSkipped()) return;
    cluster.EnsureNamespace("quotas");
    replicas_.emplace(cluster, 2);
  }
  void TearDown() override {
    replicas_.reset();
    ClusterTest::TearDown();
  }

  // Sends `request` once to each replica.
  void ExpectBothToDeny(const TestRequest& request, const std::string& expected_text) {
    for (int call = 0; call < 2; ++call)
      EXPECT_THAT(cluster.SendWrite(request).GetMessage(), HasSubstr(expected_text));
  }
  void ExpectBothToAdmit(TestRequest request) {
    request.dry_run = true;
    for (int call = 0; call < 2; ++call) {
      const ClusterResponse response = cluster.SendWrite(request);
      EXPECT_TRUE(response.IsSuccess()) << response.GetMessage();
      EXPECT_THAT(response.warnings, IsEmpty());
    }
  }

  std::string ReadWriteLog() {
    const json lease = {
        {"apiVersion", "coordination.k8s.io/v1"},
        {"kind", "Lease"},
        {"metadata", {{"name", "usher-writes-elasticquotas"}, {"namespace", "usher-system"}}}};
    return RequireOk(cluster.Get(lease))["metadata"]["annotations"]["usher.internal/pending-writes"];
  }

  std::optional<LoadBalancedReplicas> replicas_;
};

TEST_F(QuotaReplicas, AdmitsAndCountsChildCreatedRightAfterParent) {
  for (int round = 0; round < kRoundCount; ++round) {
    const std::string parent = "org-" + std::to_string(round);
    RequireOk(cluster.Create(MakeParentQuota(parent, 10)));
    const json child = RequireOk(cluster.Create(MakeChildQuota(parent, parent + "-first", 6)));
    EXPECT_EQ(child["metadata"]["labels"].value(kQuotaTreeLabel, ""), "tree-" + parent);
    EXPECT_THAT(cluster.Create(MakeChildQuota(parent, parent + "-second", 5)).GetMessage(),
                HasSubstr("quota.min-sum"));
  }
}

TEST_F(QuotaReplicas, KeepsNoStateFromDryRun) {
  const json parent = MakeParentQuota("org", 10);
  ExpectBothToAdmit({.object = parent});
  ExpectBothToDeny({.object = MakeChildQuota("org", "ads", 1)}, "quota.parent");
  RequireOk(cluster.Create(parent));

  const json child = MakeChildQuota("org", "ads", 6);
  RequireOk(cluster.Create(child));
  json shrunk_child = child;
  shrunk_child["spec"]["min"]["cpu"] = 1;
  ExpectBothToAdmit({.object = shrunk_child, .old_object = child});
  ExpectBothToAdmit({.old_object = child});
  ExpectBothToDeny({.object = MakeChildQuota("org", "mail", 5)}, "quota.min-sum");
  ExpectBothToDeny({.old_object = parent}, "quota.delete");
  RequireOk(cluster.Delete(child));
  RequireOk(cluster.Delete(parent));
}

TEST_F(QuotaReplicas, KeepsNoStateFromRejectedWrite) {
  RequireOk(cluster.Create(MakeParentQuota("org", 10)));
  json quota = MakeChildQuota("org", "ads", 11);
  quota["metadata"]["annotations"][kQuotaNamespacesAnnotation] = R"(["dev"])";
  ExpectBothToDeny({.object = quota}, "quota.min-sum");

  // usher admits this write, and the API server's ResourceQuota plugin then rejects it.
  const std::string count_resource = "count/elasticquotas.scheduling.sigs.k8s.io";
  cluster.StoreObject({{"apiVersion", "v1"},
                       {"kind", "ResourceQuota"},
                       {"metadata", {{"name", "none"}, {"namespace", "full"}}},
                       {"spec", {{"hard", {{count_resource, "0"}}}}},
                       {"status", {{"hard", {{count_resource, "0"}}}, {"used", {{count_resource, "0"}}}}}});
  quota["spec"]["min"]["cpu"] = 10;
  quota["metadata"]["namespace"] = "full";
  WaitUntil("the ResourceQuota", [&] { return !cluster.DryRunCreate(quota).IsSuccess(); });
  ExpectBothToDeny({.object = quota}, "exceeded quota");

  // The rejected writes reserved neither the name, the namespace `dev`, nor any of the parent's min.
  quota["metadata"]["namespace"] = "quotas";
  ExpectBothToAdmit({.object = quota});
  quota["metadata"]["name"] = "mail";
  ExpectBothToAdmit({.object = quota});
}

TEST_F(QuotaReplicas, LogsSpecUpdateButNotStatusUpdate) {
  const json quota = MakeQuota("ads", 1);
  RequireOk(cluster.Create(quota));
  WaitUntil("an empty write log", [&] { return json::parse(ReadWriteLog())["writes"].empty(); });
  const std::string initial_log = ReadWriteLog();
  for (int used = 1; used <= 4; ++used) {
    RequireOk(cluster.Patch(quota, {{"status", {{"used", {{"cpu", used}}}}}}));
  }
  EXPECT_EQ(ReadWriteLog(), initial_log);
  RequireOk(cluster.Patch(quota, {{"spec", {{"min", {{"cpu", 2}}}}}}));
  EXPECT_NE(ReadWriteLog(), initial_log);
}

}  // namespace
}  // namespace usher::test
