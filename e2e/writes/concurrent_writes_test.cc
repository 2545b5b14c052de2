// Tests that rules across objects hold under concurrent writes through two replicas.
#include <atomic>
#include <future>
#include <latch>
#include <thread>

#include <fmt/core.h>

#include "base/files.h"
#include "e2e/support/faulty_api_server.h"
#include "e2e/support/fixtures.h"
#include "model/koordinator/quota.h"

namespace usher::test {
namespace {

using koordinator::kQuotaIsParentLabel;
using koordinator::kQuotaParentLabel;
using koordinator::kQuotaTreeLabel;
using testing::HasSubstr;

constexpr std::string_view kWritesNamespace = "writes";

// $USHER_E2E_PAIR_COUNT raises the number of conflicting pairs of each kind.
int GetPairCount() {
  const char* value = std::getenv("USHER_E2E_PAIR_COUNT");
  return value == nullptr ? 40 : std::stoi(value);
}

json MakeObject(const std::string& api_version, const std::string& kind, const std::string& name,
                const json& spec) {
  return {{"apiVersion", api_version},
          {"kind", kind},
          {"metadata", {{"name", name}, {"namespace", kWritesNamespace}}},
          {"spec", spec}};
}

json MakeQuota(const std::string& name, int min_cpu, const std::string& parent = "koordinator-root-quota") {
  json quota = MakeObject("scheduling.sigs.k8s.io/v1alpha1", "ElasticQuota", name,
                          {{"min", {{"cpu", min_cpu}}}, {"max", {{"cpu", 1000}}}});
  quota["metadata"]["labels"] = {{kQuotaParentLabel, parent}, {kQuotaIsParentLabel, "true"}};
  return quota;
}

json MakePodScale(const std::string& name, const std::string& pod) {
  return MakeObject("systemautoscaler.polimi.it/v1beta1", "PodScale", name,
                    {{"namespace", kWritesNamespace},
                     {"pod", pod},
                     {"container", "app"},
                     {"service", "web"},
                     {"serviceLevelAgreement", "web"},
                     {"desired", {{"cpu", "1"}}}});
}

// Calls `task` with each index below `task_count`, on `thread_count` threads.
void RunConcurrently(int task_count, int thread_count, const std::function<void(int)>& task) {
  std::atomic<int> next_index = 0;
  std::vector<std::future<void>> threads;
  threads.reserve(thread_count);
  for (int i = 0; i < thread_count; ++i) {
    threads.push_back(std::async(std::launch::async, [&] {
      for (int index = next_index++; index < task_count; index = next_index++) task(index);
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
}

class ConcurrentWrites : public LocalControlPlaneTest {
 protected:
  using WritePair = std::array<TestRequest, 2>;

  void SetUp() override {
    LocalControlPlaneTest::SetUp();
    if (IsSkipped()) return;
    cluster.EnsureNamespace(std::string(kWritesNamespace));
    replicas_.emplace(cluster, 2);
  }
  void TearDown() override {
    replicas_.reset();
    LocalControlPlaneTest::TearDown();
  }

  // Returns how many of two simultaneous writes succeed. Expects `rule_id` in a denial.
  int SendPair(const WritePair& writes, const std::string& rule_id) {
    std::latch start(2);
    std::atomic<int> success_count = 0;
    RunConcurrently(2, 2, [&](int index) {
      start.arrive_and_wait();
      const ClusterResponse response = cluster.SendWrite(writes.at(index));
      if (response.IsSuccess()) {
        ++success_count;
      } else {
        EXPECT_THAT(response.GetMessage(), HasSubstr(rule_id));
      }
    });
    return success_count;
  }

  // Expects exactly one write of each pair to succeed, and kills a replica halfway.
  void ExpectOneWinnerPerPair(const std::string& rule_id,
                              const std::function<WritePair(const std::string&)>& make_pair) {
    RunConcurrently(GetPairCount(), 4, [&](int index) {
      const WritePair writes = make_pair(fmt::format("{}-{}", rule_id, index));
      if (index == GetPairCount() / 2) (*replicas_)[0].Kill();
      EXPECT_EQ(SendPair(writes, rule_id), 1) << "pair " << index;
    });
  }

  std::optional<LoadBalancedReplicas> replicas_;
};

TEST_F(ConcurrentWrites, AdmitsOneOfTwoChildrenThatExceedParentMin) {
  ExpectOneWinnerPerPair("quota.min-sum", [&](const std::string& name) {
    RequireOk(cluster.Create(MakeQuota(name, 10)));
    return WritePair{
        {{.object = MakeQuota(name + "-a", 6, name)}, {.object = MakeQuota(name + "-b", 6, name)}}};
  });
}

TEST_F(ConcurrentWrites, AdmitsOneOfTwoUpdatesThatFormCycle) {
  ExpectOneWinnerPerPair("quota.cycle", [&](const std::string& name) {
    const json first = MakeQuota(name + "-a", 1);
    const json second = MakeQuota(name + "-b", 1);
    RequireOk(cluster.Create(first));
    RequireOk(cluster.Create(second));
    return WritePair{{{.object = MakeQuota(name + "-a", 1, name + "-b"), .old_object = first},
                      {.object = MakeQuota(name + "-b", 1, name + "-a"), .old_object = second}}};
  });
}

TEST_F(ConcurrentWrites, AdmitsOneOfTwoDuplicatePodScales) {
  ExpectOneWinnerPerPair("podscale.duplicate", [](const std::string& name) {
    return WritePair{
        {{.object = MakePodScale(name + "-a", name)}, {.object = MakePodScale(name + "-b", name)}}};
  });
}

TEST_F(ConcurrentWrites, AdmitsOneOfTwoKatalystTargetsForSameNode) {
  const auto make_target = [](const std::string& name, const json& spec) {
    return MakeObject("config.katalyst.kubewharf.io/v1alpha1", "AdminQoSConfiguration", name, spec);
  };
  const json global = {{"config", json::object()}};
  EXPECT_EQ(
      SendPair({{{.object = make_target("global-a", global)}, {.object = make_target("global-b", global)}}},
               "kcc.target-global"),
      1);
  ExpectOneWinnerPerPair("kcc.target-nodes", [&](const std::string& name) {
    json spec = global;
    spec["ephemeralSelector"] = {{"nodeNames", json::array({name})}, {"lastDuration", "1h"}};
    return WritePair{
        {{.object = make_target(name + "-a", spec)}, {.object = make_target(name + "-b", spec)}}};
  });
}

TEST_F(ConcurrentWrites, AdmitsReplacementRightAfterDuplicateIsDeleted) {
  for (int round = 0; round < 20; ++round) {
    const json scale = MakePodScale(fmt::format("replaced-{}", round), "web");
    RequireOk(cluster.Create(scale));
    RequireOk(cluster.Delete(scale));
  }
}

TEST_F(ConcurrentWrites, HoldsWriteWhileAnotherWebhookDecidesAndAdmitsRetryAfterRejection) {
  std::atomic<bool> should_allow = false;
  std::atomic<int> call_count = 0;
  std::latch released(1);
  const TestWebhook webhook([&](const HttpRequest& request) {
    const json review = json::parse(request.body);
    ++call_count;
    if (should_allow) released.wait();
    return HttpResponse::MakeJson(
        json({{"apiVersion", "admission.k8s.io/v1"},
              {"kind", "AdmissionReview"},
              {"response", {{"uid", review["request"]["uid"]}, {"allowed", should_allow.load()}}}})
            .dump());
  });
  json configuration = ParseYamlAsJson(R"(
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: slow}
    webhooks:
      - name: quotas.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        timeoutSeconds: 20
        objectSelector: {matchLabels: {slow: "true"}}
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [elasticquotas], operations: [CREATE]}])");
  configuration["webhooks"][0]["clientConfig"] = webhook.MakeClientConfig("/");
  RequireOk(cluster.Create(configuration));
  RequireOk(cluster.Create(MakeQuota("held", 10)));
  json child = MakeQuota("held-a", 6, "held");
  child["metadata"]["labels"]["slow"] = "true";
  WaitUntil("the second webhook", [&] { return !cluster.DryRunCreate(child).IsSuccess(); });
  EXPECT_THAT(cluster.Create(child).GetMessage(), HasSubstr("quotas.example.com"));

  should_allow = true;
  const int old_call_count = call_count;
  std::future<ClusterResponse> retry = std::async(std::launch::async, [&] { return cluster.Create(child); });
  WaitUntil("the retry", [&] { return call_count > old_call_count; });
  EXPECT_THAT(cluster.Create(MakeQuota("held-b", 6, "held")).GetMessage(), HasSubstr("not stored yet"));
  EXPECT_TRUE(cluster.Create(MakeQuota("held-c", 4, "held")).IsSuccess());
  released.count_down();
  RequireOk(retry.get());
}

TEST_F(ConcurrentWrites, InstallsQuotaTreeWithHelm) {
  const TempDir chart;
  std::filesystem::create_directory(chart / "templates");
  WriteFile(chart / "Chart.yaml", "{apiVersion: v2, name: quotas, version: 1.0.0}");
  json root = MakeQuota("z-org", 64);
  root["metadata"]["labels"][kQuotaTreeLabel] = "tree";
  std::string manifest = root.dump();
  for (int team = 0; team < 4; ++team) {
    const std::string name = fmt::format("m-team-{}", team);
    manifest += "\n---\n" + MakeQuota(name, 16, "z-org").dump();
    for (int leaf = 0; leaf < 4; ++leaf)
      manifest += "\n---\n" + MakeQuota(fmt::format("a-{}-{}", team, leaf), 4, name).dump();
  }
  WriteFile(chart / "templates/quotas.yaml", manifest);
  const auto run_helm = [&](Command command) {
    command.append_range(
        Command{"--kubeconfig", cluster.GetKubeconfigPath(), "--namespace", std::string(kWritesNamespace)});
    const ProcessResult helm = RunCommand(command);
    EXPECT_EQ(helm.exit_status, 0) << helm.standard_error;
  };
  for (int round = 0; round < 3; ++round) {
    run_helm({"helm", "install", "quotas", chart.GetPath()});
    EXPECT_EQ(cluster.List(root, "labelSelector=" + std::string(kQuotaTreeLabel)).size(), 21);
    for (const std::string prefix : {"a-", "m-", "z-"}) {
      for (const json& quota : cluster.List(root)) {
        if (quota["metadata"]["name"].get<std::string>().starts_with(prefix))
          RequireOk(cluster.Delete(quota));
      }
    }
    run_helm({"helm", "uninstall", "quotas"});
  }
}

TEST_F(ConcurrentWrites, DeletesParentBeforeChildInTerminatingNamespace) {
  cluster.EnsureNamespace("terminating");
  json parent = MakeQuota("a-parent", 2);
  json child = MakeQuota("b-child", 1, "a-parent");
  for (json* quota : {&parent, &child}) {
    (*quota)["metadata"]["namespace"] = "terminating";
    RequireOk(cluster.Create(*quota));
  }
  const ApiRequest delete_collection{.method = "DELETE", .target = cluster.GetCollectionPath(parent)};
  EXPECT_THAT(cluster.SendRequest(delete_collection).GetMessage(), HasSubstr("quota.delete"));
  RequireOk(cluster.SendRequest({.method = "DELETE", .target = "/api/v1/namespaces/terminating"}));
  RequireOk(cluster.SendRequest(delete_collection));
  EXPECT_THAT(cluster.List(parent), testing::IsEmpty());
}

TEST_F(ConcurrentWrites, DeletesQuotaRightAfterItsLastPod) {
  for (int round = 0; round < 20; ++round) {
    json quota = MakeQuota(fmt::format("used-{}", round), 1);
    quota["metadata"]["labels"].erase(kQuotaIsParentLabel);
    RequireOk(cluster.Create(quota));
    const json pod =
        ApplyTestDefaults({{"metadata",
                            {{"namespace", kWritesNamespace},
                             {"labels", {{koordinator::kQuotaNameLabel, quota["metadata"]["name"]}}}}}});
    RequireOk(cluster.Create(pod));
    if (round == 0)
      WaitUntil("the denial",
                [&] { return !cluster.SendWrite({.old_object = quota, .dry_run = true}).IsSuccess(); });
    RequireOk(cluster.Delete(pod));
    RequireOk(cluster.Delete(quota));
  }
}

TEST_F(ConcurrentWrites, RelistsWhenWatchIsBehindWriteLog) {
  RequireOk(cluster.Create(MakeQuota("stalled", 10)));
  const TempDir directory;
  WriteFile(
      directory / "token",
      json::parse(ReadFile(cluster.GetKubeconfigPath()))["users"][0]["user"]["token"].get<std::string>());
  FaultyApiServer proxy(GetControlPlane());
  const UsherProcess stalled_replica({"--kubeconfig=" + proxy.WriteKubeconfig(directory / "token")});
  const json review = MakeAdmissionReview({.object = MakeQuota("stalled-b", 6, "stalled"), .dry_run = true});
  ASSERT_EQ(stalled_replica.PostReview("/validate", review)["allowed"], true);

  proxy.StallWatches();
  RequireOk(cluster.Create(MakeQuota("stalled-a", 6, "stalled")));
  const json lease = ParseYamlAsJson(R"({apiVersion: coordination.k8s.io/v1, kind: Lease,
                                       metadata: {name: usher-writes-elasticquotas, namespace: usher-system}})");
  WaitUntil("the write to leave the log", [&] {
    return !RequireOk(cluster.Get(lease))["metadata"]["annotations"].dump().contains("stalled-a");
  });
  EXPECT_THAT(stalled_replica.PostReview("/validate", review).dump(), HasSubstr("quota.min-sum"));
}

using WriteBurst = LocalControlPlaneTest;

TEST_F(WriteBurst, DeniesEveryOrphanAmongManyQuotas) {
  cluster.EnsureNamespace(std::string(kWritesNamespace));
  const std::string path = cluster.GetCollectionPath(MakeQuota("any", 1));
  const auto create = [&](const json& quota) {
    return cluster.SendRequest({.method = "POST", .target = path, .body = quota.dump()});
  };
  RunConcurrently(GetPairCount() * 10, 8,
                  [&](int index) { RequireOk(create(MakeQuota(fmt::format("stored-{}", index), 1))); });
  const RegisteredUsher usher(cluster);
  const int burst_size = std::max(GetPairCount(), 100);
  RunConcurrently(burst_size, burst_size, [&](int index) {
    EXPECT_THAT(create(MakeQuota(fmt::format("orphan-{}", index), 1, "missing")).GetMessage(),
                HasSubstr("quota.parent"));
  });
}

}  // namespace
}  // namespace usher::test
