#include "base/files.h"
#include "e2e/support/batch_pods.h"
#include "e2e/support/faulty_api_server.h"
#include "e2e/support/fixtures.h"
#include "e2e/support/traffic_generator.h"

namespace usher::test {
namespace {

constexpr const char* kProfiles = "clustercolocationprofiles";
// The documented bound with --watch-timeout=2s is 14 s plus one LIST. The remainder is a margin for a loaded
// machine.
constexpr std::chrono::seconds kRecoveryTimeout{40};

json MakeReaderRole() {
  return ParseYamlAsJson(R"(
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: reader}
    rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list, watch]}])");
}

// During each test usher must keep translating pods, and at the end its cache must be current again.
class ApiFailures : public LocalControlPlaneTest {
 protected:
  void SetUp() override {
    LocalControlPlaneTest::SetUp();
    if (IsSkipped()) return;
    StoreExampleCluster(cluster);
    service_account = cluster.StoreObject(ParseYamlAsJson(
        "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: default, name: reader}}"));
    cluster.StoreObject(MakeReaderRole());
    cluster.StoreObject(ParseYamlAsJson(R"(
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: reader}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
      subjects: [{kind: ServiceAccount, namespace: default, name: reader}])"));
    RotateToken();
    proxy.emplace(GetControlPlane());
  }

  void TearDown() override {
    traffic.reset();
    usher.reset();
    LocalControlPlaneTest::TearDown();
  }

  void StartUsher() {
    usher.emplace(
        Command{"--watch-timeout=2s", "--kubeconfig=" + proxy->WriteKubeconfig(directory / "token")});
    traffic.emplace([this] { ReviewBatchPod(*usher); }, 1);
  }

  void RotateToken() {
    const json token_request = RequireOk(cluster.SendRequest(
        {.method = "POST", .target = cluster.GetObjectPath(service_account) + "/token", .body = "{}"}));
    WriteFile(directory / "token", token_request["status"]["token"].get<std::string>());
  }

  // Limits the role to CRDs and to each resource of `stores` for which `is_allowed` returns true.
  void RestrictRole(const std::vector<Store*>& stores,
                    const std::function<bool(const std::string&)>& is_allowed) {
    json rules;
    const auto add_rule = [&](const std::string& group, const std::string& plural) {
      rules.push_back({{"apiGroups", {group}}, {"resources", {plural}}, {"verbs", {"list", "watch"}}});
    };
    add_rule("apiextensions.k8s.io", "customresourcedefinitions");
    for (const Store* store : stores) {
      const ApiResource& resource = store->GetListOptions().resource;
      if (is_allowed(resource.plural)) add_rule(resource.group, resource.plural);
    }
    RequireOk(cluster.Patch(MakeReaderRole(), {{"rules", rules}}));
  }

  void ChangeProfile() {
    revision_ += 'x';
    RequireOk(
        cluster.Patch(MakeBatchProfileReference(), {{"spec", {{"labels", {{"revision", revision_}}}}}}));
  }
  bool HasLatestProfile() { return ReviewBatchPod(*usher).contains(revision_); }
  double GetProfileCacheAge() { return usher->GetMetricValue("usher_cache_age_seconds", kProfiles); }

  void WaitForStaleCache() {
    WaitUntil("the cache to become stale", [this] { return GetProfileCacheAge() > 3; });
    EXPECT_TRUE(usher->IsReady());
  }

  void WaitForRecovery() {
    const auto elapsed = WaitUntil(
        "the cache to recover", [this] { return HasLatestProfile() && GetProfileCacheAge() < 3; },
        kRecoveryTimeout);
    std::cout << "recovered in " << elapsed.count() << " ms\n";
  }

  TempDir directory;
  json service_account;
  std::optional<FaultyApiServer> proxy;
  std::optional<UsherProcess> usher;
  std::optional<TrafficGenerator> traffic;

 private:
  std::string revision_ = "revision-";
};

TEST_F(ApiFailures, RecoversAfterApiServerRestart) {
  StartUsher();
  GetControlPlane().StopApiServer();
  WaitForStaleCache();
  GetControlPlane().StartApiServer();
  ChangeProfile();
  WaitForRecovery();
}

TEST_F(ApiFailures, RelistsWhenWatchReturns410) {
  StartUsher();
  proxy->SetFaultInjector([](const std::string& header) { return header.contains("watch=true") ? 410 : 0; });
  WaitUntil("a relist", [this] { return usher->GetMetricValue("usher_cache_lists_total", kProfiles) > 1; });
  ChangeProfile();
  WaitForRecovery();
}

TEST_F(ApiFailures, HonoursRetryAfterOn429) {
  StartUsher();
  const auto start = std::chrono::steady_clock::now();
  const auto request_count = std::make_shared<std::atomic<int>>();
  proxy->SetFaultInjector([request_count](const std::string& header) {
    if (header.contains(kProfiles)) ++*request_count;
    return 429;
  });
  WaitForStaleCache();
  ChangeProfile();
  proxy->SetFaultInjector({});
  EXPECT_LE(*request_count, 2 + (MakeDeadline({}) - start) / std::chrono::seconds(1))
      << "Retry-After was not honoured";
  WaitForRecovery();
}

TEST_F(ApiFailures, RecoversAfterOneKindIsForbidden) {
  StartUsher();
  RestrictRole(LocalAdmission().GetPipeline().GetStores(),
               [](const std::string& plural) { return plural != kProfiles; });
  WaitForStaleCache();
  ChangeProfile();
  EXPECT_FALSE(HasLatestProfile());
  EXPECT_GT(usher->GetMetricValue("usher_cache_errors_total", kProfiles), 0);
  RequireOk(cluster.Patch(MakeReaderRole(), {{"rules", MakeReaderRole()["rules"]}}));
  WaitForRecovery();
}

TEST_F(ApiFailures, StartsWithOnlyPodMutationPermissions) {
  const LocalAdmission local;
  std::vector<Store*> stores;
  for (const Plugin* plugin : local.GetPipeline().GetEnabledPlugins()) {
    const auto mutates_pods = [](const Hook& hook) {
      return hook.phase == Phase::kMutate && hook.rule.resource == "pods";
    };
    if (std::ranges::any_of(plugin->hooks, mutates_pods)) stores.append_range(plugin->stores);
  }
  RestrictRole(stores, [](const std::string& /*plural*/) { return true; });
  StartUsher();
  WaitUntil("another kind to be forbidden",
            [this] { return usher->GetMetricValue("usher_cache_errors_total") > 0; });
  ChangeProfile();
  WaitForRecovery();
}

TEST_F(ApiFailures, RecoversFromStalledWatches) {
  StartUsher();
  WaitUntil("a watch to time out", [this] {
    proxy->StallWatches();
    return usher->GetMetricValue("usher_cache_errors_total", kProfiles) > 0;
  });
  proxy->StallWatches();
  ChangeProfile();
  WaitForRecovery();
}

TEST_F(ApiFailures, ReloadsRotatedToken) {
  StartUsher();
  proxy->SetFaultInjector([old_token = ReadFile(directory / "token")](const std::string& header) {
    return header.contains(old_token) ? 401 : 0;
  });
  WaitForStaleCache();
  ChangeProfile();
  RotateToken();
  WaitForRecovery();
}

TEST_F(ApiFailures, RecoversAfterCrdIsReinstalled) {
  StartUsher();
  const json review = MakeAdmissionReview({.object = GetBatchPod()});
  traffic.emplace([this, review] { usher->PostReview("/mutate", review); }, 1);
  const json profile = {{"spec", RequireOk(cluster.Get(MakeBatchProfileReference()))["spec"]}};
  const json crd = ParseYamlAsJson(R"(
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: clustercolocationprofiles.config.koordinator.sh})");
  RequireOk(cluster.Delete(crd));
  WaitUntil("the profile to be removed from the cache", [&] {
    return cluster.Get(crd).status == 404 && !usher->PostReview("/mutate", review).contains("patch");
  });
  EXPECT_TRUE(usher->IsReady());
  cluster.InstallCrds();
  json recreated_profile = MakeBatchProfileReference();
  recreated_profile.update(profile);
  cluster.StoreObject(recreated_profile);
  ChangeProfile();
  WaitForRecovery();
}

TEST_F(ApiFailures, AcceptsNumberAbove64BitsInListAndWatch) {
  RequireOk(cluster.Patch(MakeBatchProfileReference(), {{"spec", {{"huge", 1e20}}}}));
  ASSERT_THAT(cluster.GetClient()
                  .SendRequestOrThrow({.target = cluster.GetObjectPath(MakeBatchProfileReference())})
                  .body,
              testing::HasSubstr("100000000000000000000"));
  StartUsher();
  ChangeProfile();
  WaitForRecovery();
  EXPECT_EQ(usher->GetMetricValue("usher_cache_lists_total", kProfiles), 1);
}

}  // namespace
}  // namespace usher::test
