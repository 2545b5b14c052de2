// Tests the plugin quota-admission through two replicas behind a round-robin load balancer.
#include <atomic>
#include <future>
#include <optional>

#include "e2e/support/fixtures.h"
#include "model/koordinator/quota_usage.h"

namespace usher::test {
namespace {

using koordinator::kQuotaNameLabel;
using koordinator::kQuotaUsageAnnotation;

json MakeChargedQuota(const std::string& name, int max_cpu) {
  return {{"apiVersion", "scheduling.sigs.k8s.io/v1alpha1"},
          {"kind", "ElasticQuota"},
          {"metadata", {{"name", name}, {"namespace", "charges"}}},
          {"spec", {{"max", {{"cpu", max_cpu}}}}}};
}

json MakeChargedPod(const std::string& name, int cpu, const std::string& quota_name = "web") {
  json pod = ApplyTestDefaults(
      {{"metadata",
        {{"name", name}, {"namespace", "charges"}, {"labels", {{kQuotaNameLabel, quota_name}}}}}});
  pod["spec"]["containers"][0]["resources"]["requests"]["cpu"] = cpu;
  return pod;
}

std::string FormatCpuUsage(int cpu) { return json{{"cpu", std::to_string(cpu)}}.dump(); }

// No controller recomputes the usage, unless a test does.
class QuotaAdmission : public ClusterTest {
 protected:
  void TearDown() override {
    replicas_.reset();
    ClusterTest::TearDown();
  }

  void StartReplicas(int max_cpu, Command flags = {}) {
    cluster.EnsureNamespace("charges");
    flags.emplace_back("--plugins=quota-admission,*");
    replicas_.emplace(cluster, 2, flags);
    quota_ = RequireOk(cluster.Create(MakeChargedQuota("web", max_cpu)));
  }

  std::string ReadUsage(const json& quota) {
    return RequireOk(cluster.Get(quota))["metadata"]
        .value("annotations", json::object())
        .value(kQuotaUsageAnnotation, "");
  }
  // Writes the usage without a precondition, as koord-scheduler does.
  void OverwriteUsage(int cpu) {
    RequireOk(cluster.Patch(
        quota_, {{"metadata", {{"annotations", {{kQuotaUsageAnnotation, FormatCpuUsage(cpu)}}}}}}));
  }

  double GetWriteCount(size_t replica_index) {
    return (*replicas_)[replica_index].GetMetricValue("usher_quota_writes_total", R"(result="written")");
  }

  // Creates pods of 1 CPU from `client_count` concurrent clients, and returns the number that were admitted.
  int CreatePodsConcurrently(int client_count, int pods_per_client) {
    std::atomic<int> admitted_count = 0;
    const auto create_pods = [&](int client_index) {
      for (int index = 0; index < pods_per_client; ++index) {
        const ClusterResponse response = cluster.Create(
            MakeChargedPod("pod-" + std::to_string((client_index * pods_per_client) + index), 1));
        if (response.IsSuccess()) {
          ++admitted_count;
        } else {
          EXPECT_THAT(response.GetMessage(), testing::HasSubstr("quota.admit:"));
        }
      }
    };
    std::vector<std::future<void>> clients(client_count);
    for (int index = 0; index < client_count; ++index)
      clients[index] = std::async(std::launch::async, create_pods, index);
    for (auto& client : clients) client.get();
    return admitted_count;
  }

  std::optional<LoadBalancedReplicas> replicas_;
  json quota_;
};

TEST_F(QuotaAdmission, ChargesOnlyAdmittedWritesOnEitherReplica) {
  StartReplicas(4, {"--quota-admission-on-update=true"});
  RequireOk(cluster.Create(MakeChargedPod("first", 3)));
  EXPECT_EQ(ReadUsage(quota_), FormatCpuUsage(3));

  json invalid_pod = MakeChargedPod("invalid", 1);
  invalid_pod["metadata"]["annotations"]["scheduling.koordinator.sh/reserve-pod"] = "true";
  const json version = RequireOk(cluster.Get(quota_))["metadata"]["resourceVersion"];
  for (const TestRequest& request : {TestRequest{.object = MakeChargedPod("large", 2)},
                                     {.object = MakeChargedPod("large", 2), .dry_run = true}}) {
    for (int call = 0; call < 2; ++call)
      EXPECT_THAT(cluster.SendWrite(request).GetMessage(),
                  testing::HasSubstr("requested 2, used 3, limited to 4"));
  }
  for (int call = 0; call < 2; ++call) RequireOk(cluster.DryRunCreate(MakeChargedPod("small", 1)));
  EXPECT_THAT(cluster.Create(invalid_pod).GetMessage(), testing::HasSubstr("reserve-pod"));
  EXPECT_EQ(RequireOk(cluster.Get(quota_))["metadata"]["resourceVersion"], version);

  // Each pod follows a write that the replicas may not have cached yet.
  RequireOk(cluster.Patch(quota_, {{"spec", {{"max", {{"cpu", 5}}}}}}));
  const json large_pod = RequireOk(cluster.Create(MakeChargedPod("large", 2)));
  const json other_quota = RequireOk(cluster.Create(MakeChargedQuota("other", 4)));
  const json move_patch = {{"metadata", {{"labels", {{kQuotaNameLabel, "other"}}}}}};
  RequireOk(cluster.Patch(large_pod, move_patch));
  EXPECT_THAT(cluster.Patch(MakeChargedPod("first", 3), move_patch).GetMessage(),
              testing::HasSubstr("requested 3, used 2, limited to 4"));
  EXPECT_EQ(ReadUsage(quota_), FormatCpuUsage(5));
  EXPECT_EQ(ReadUsage(other_quota), FormatCpuUsage(2));
}

TEST_F(QuotaAdmission, AdmitsExactlyTheLimitFromBurst) {
  StartReplicas(90);
  EXPECT_EQ(CreatePodsConcurrently(30, 4), 90);
  EXPECT_EQ(ReadUsage(quota_), FormatCpuUsage(90));
  EXPECT_GT(GetWriteCount(0), 0);
  EXPECT_GT(GetWriteCount(1), 0);
  EXPECT_LT(GetWriteCount(0) + GetWriteCount(1), 90);
  RecordProperty("write_count", static_cast<int>(GetWriteCount(0) + GetWriteCount(1)));
}

TEST_F(QuotaAdmission, WaitsForSchedulerWhenItErasesRecentCharge) {
  StartReplicas(4);
  const Deadline earliest_expiry = MakeDeadline(std::chrono::seconds(2));
  RequireOk(cluster.Create(MakeChargedPod("first", 3)));
  // koord-scheduler writes a usage that it computed before it observed the pod, and later corrects it.
  OverwriteUsage(0);
  auto response = std::async(std::launch::async, [&] { return cluster.Create(MakeChargedPod("second", 3)); });
  response.wait_for(std::chrono::milliseconds(300));
  OverwriteUsage(3);
  const std::string message = response.get().GetMessage();
  // On a slow machine, the charge can expire before the correction.
  EXPECT_TRUE(message.contains("requested 3, used 3, limited to 4") || MakeDeadline({}) >= earliest_expiry)
      << message;

  // A usage that stays low means that the pod was deleted.
  OverwriteUsage(0);
  RequireOk(cluster.Create(MakeChargedPod("third", 3)));
  EXPECT_EQ(ReadUsage(quota_), FormatCpuUsage(3));
}

TEST_F(QuotaAdmission, ChargesBeyondLimitInWarnMode) {
  StartReplicas(4, {"--rule=quota.admit=warn"});
  const ClusterResponse response = cluster.Create(MakeChargedPod("large", 5));
  RequireOk(response);
  EXPECT_THAT(response.warnings, testing::Contains(testing::HasSubstr("quota.admit")).Times(1));
  EXPECT_EQ(ReadUsage(quota_), FormatCpuUsage(5));
}

TEST_F(QuotaAdmission, ChargesNothingInAuditMode) {
  StartReplicas(4, {"--mode=audit"});
  RequireOk(cluster.Create(MakeChargedPod("small", 1)));
  RequireOk(cluster.Create(MakeChargedPod("large", 5)));
  const auto get_denial_count = [&](size_t index) {
    return (*replicas_)[index].GetMetricValue("usher_findings_total", R"(rule="quota.admit")");
  };
  EXPECT_EQ(get_denial_count(0) + get_denial_count(1), 1);
  EXPECT_EQ(ReadUsage(quota_), "");
}

TEST_F(QuotaAdmission, ChargesNothingWhileYieldingToKoordinator) {
  StartReplicas(4, {"--yield-to-koordinator=always"});
  RequireOk(cluster.Create(MakeChargedPod("small", 1)));
  RequireOk(cluster.Create(MakeChargedPod("large", 5)));
  EXPECT_EQ(ReadUsage(quota_), "");
}

TEST_F(QuotaAdmission, ReportsOfflineWithoutCharging) {
  cluster.EnsureNamespace("charges");
  quota_ = RequireOk(cluster.Create(MakeChargedQuota("web", 4)));
  RequireOk(cluster.Create(MakeChargedPod("stored", 3)));
  OverwriteUsage(3);
  const auto run_usher = [&](Command arguments, const std::string& input) {
    arguments.insert(arguments.begin(), GetUsherBinaryPath());
    arguments.append_range(
        Command{"--plugins=quota-admission,*", "--kubeconfig=" + cluster.GetKubeconfigPath()});
    return RunCommand(arguments, {.input = input});
  };
  EXPECT_EQ(run_usher({"review", "-"}, MakeChargedPod("small", 1).dump()).exit_status, 0);
  const ProcessResult denied = run_usher({"review", "-"}, MakeChargedPod("large", 2).dump());
  EXPECT_THAT(denied.standard_output + denied.standard_error,
              testing::HasSubstr("requested 2, used 3, limited to 4"));
  // The usage already includes the stored pod.
  const ProcessResult scan = run_usher({"scan"}, "");
  EXPECT_EQ(scan.exit_status, 0) << scan.standard_error;
  EXPECT_THAT(scan.standard_output, testing::Not(testing::HasSubstr("quota.admit")));
  EXPECT_EQ(ReadUsage(quota_), FormatCpuUsage(3));
}

}  // namespace
}  // namespace usher::test
