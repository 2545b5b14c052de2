#include <fmt/core.h>

#include "base/files.h"
#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class OfflineTest : public LocalControlPlaneTest {
 protected:
  void SetUp() override {
    LocalControlPlaneTest::SetUp();
    if (IsSkipped()) return;
    for (const json& object : ReadManifests(GetSourcePath("examples/cluster"))) cluster.StoreObject(object);
  }

  ProcessResult RunUsher(Command arguments, const std::string& input = "") {
    arguments.insert(arguments.begin(), GetUsherBinaryPath());
    arguments.push_back("--kubeconfig=" + cluster.GetKubeconfigPath());
    return RunCommand(arguments, {.input = input});
  }

  // Runs `usher scan` and returns each result as "topic heading Kind/name pod_count: restart_command".
  std::vector<std::string> RunScan(Command flags = {}, const std::string& input = "") {
    flags.insert(flags.begin(), {"scan", "-ojson", "-n", "analytics"});
    const ProcessResult process = RunUsher(flags, input);
    EXPECT_EQ(process.standard_error, "");
    std::vector<std::string> lines;
    const json report = json::parse(process.standard_output);
    for (const json& result : report.at("results")) {
      lines.push_back(fmt::format("{} {} {}/{} {}: {}", result.value("topic", ""),
                                  result.value("rule", result.value("profile", "-")),
                                  result.value("kind", ""), result.value("name", ""),
                                  result.value("pods", -1), result.value("restart", "")));
    }
    return lines;
  }

  static json MakeWorkloadPod(const std::string& name, const std::string& workload, const json& owner = {}) {
    json pod = ApplyTestDefaults(ParseYamlAsJson(
        "{metadata: {namespace: analytics}, spec: {containers: [{resources: {limits: {cpu: 1500m}}}]}}"));
    pod["metadata"].update({{"name", name}, {"labels", {{"workload", workload}}}});
    if (!owner.is_null()) pod["metadata"]["ownerReferences"] = MakeControllerReferences(owner);
    return pod;
  }

  static json MakeControllerReferences(const json& owner) {
    return {{{"apiVersion", owner["apiVersion"]},
             {"kind", owner["kind"]},
             {"name", owner["metadata"]["name"]},
             {"uid", owner["metadata"]["uid"]},
             {"controller", true}}};
  }

  // Creates a Deployment with one ReplicaSet and two pods.
  void StoreDeployment(const std::string& name, const std::string& workload) {
    const json pod = MakeWorkloadPod("", workload);
    const json labels = pod["metadata"]["labels"];
    json object = {{"apiVersion", "apps/v1"},
                   {"kind", "Deployment"},
                   {"metadata", {{"name", name}, {"namespace", "analytics"}}}};
    object["spec"] = {{"selector", {{"matchLabels", labels}}},
                      {"template", {{"metadata", {{"labels", labels}}}, {"spec", pod["spec"]}}}};
    const json deployment = cluster.StoreObject(object);
    object["kind"] = "ReplicaSet";
    object["metadata"].update(
        {{"name", name + "-1"}, {"ownerReferences", MakeControllerReferences(deployment)}});
    const json replica_set = cluster.StoreObject(object);
    for (const char* suffix : {"-1-a", "-1-b"})
      cluster.StoreObject(MakeWorkloadPod(name + suffix, workload, replica_set));
  }

  static json MakeProfile(const std::string& name, const std::string& spec = "{}") {
    return {{"apiVersion", "config.koordinator.sh/v1alpha1"},
            {"kind", "ClusterColocationProfile"},
            {"metadata", {{"name", name}}},
            {"spec", ParseYamlAsJson(spec)}};
  }
};

TEST_F(OfflineTest, ScanGroupsPodsByOwnerWithoutWriting) {
  StoreDeployment("unmutated", "batch");
  StoreDeployment("fractional", "latency-critical");
  StoreDeployment("plain", "web");
  cluster.StoreObject(MakeWorkloadPod("bare", "batch"));
  json finished = MakeWorkloadPod("finished", "batch");
  finished["status"]["phase"] = "Succeeded";
  cluster.StoreObject(finished);
  const json before = cluster.List(finished);

  EXPECT_THAT(
      RunScan(),
      UnorderedElementsAre(
          "denied pod.whole-cpu Deployment/fractional 2: ",
          "would-change pinned Deployment/fractional 2: kubectl -n analytics rollout restart "
          "Deployment/fractional",
          "would-change batch Deployment/unmutated 2: kubectl -n analytics rollout restart "
          "Deployment/unmutated",
          testing::StartsWith("would-change batch Pod/bare 1: kubectl -n analytics delete pod bare  #")));
  const ProcessResult text = RunUsher({"scan", "--progress=always"});
  EXPECT_EQ(text.exit_status, 1) << text.standard_error;
  EXPECT_THAT(text.standard_output,
              HasSubstr("Would be denied by pod.whole-cpu: 1\n  Deployment analytics/fractional (2 pods)\n"));
  EXPECT_THAT(text.standard_error, HasSubstr("█ 8/8"));
  EXPECT_EQ(cluster.List(finished), before);
}

TEST_F(OfflineTest, ScanReportsPodsWhenProfileIsEditedOrDeleted) {
  // `chained` selects a label that `batch` writes, so it never matches a new pod.
  cluster.StoreObject(
      MakeProfile("chained", "{selector: {matchLabels: {koordinator.sh/qosClass: BE}}, labels: {a: b}}"));
  {
    RegisteredUsher usher(cluster);
    cluster.StoreObject(MakeWorkloadPod("mutated", "batch"));
  }
  EXPECT_THAT(RunScan(), IsEmpty());
  EXPECT_EQ(RunUsher({"scan", "--strict", "-n", "analytics"}).exit_status, 0);

  RequireOk(cluster.Patch(MakeProfile("batch"), ParseYamlAsJson("{spec: {labels: {queue: night}}}")));
  EXPECT_THAT(RunScan(), UnorderedElementsAre(testing::StartsWith("profile-edited batch Pod/mutated 1")));
  EXPECT_EQ(RunUsher({"scan", "-n", "analytics"}).exit_status, 0);
  EXPECT_EQ(RunUsher({"scan", "--strict", "-n", "analytics"}).exit_status, 1);

  RequireOk(cluster.Delete(MakeProfile("chained")));
  RequireOk(cluster.Delete(MakeProfile("batch")));
  EXPECT_THAT(RunScan(), UnorderedElementsAre(testing::StartsWith("profile-deleted batch Pod/mutated 1")));
}

TEST_F(OfflineTest, ScanPreviewsProfileWithoutCreatingIt) {
  StoreDeployment("web", "web");
  StoreDeployment("other", "other");
  const auto make_profile_json = [](const std::string& fields) {
    return MakeProfile("new", "{selector: {matchLabels: {workload: web}}, " + fields + "}").dump();
  };
  EXPECT_THAT(RunScan({"--with=-"}, make_profile_json("labels: {queue: day}, probability: 1%")),
              UnorderedElementsAre(
                  "matched new Deployment/web 2: ",
                  "changed - Deployment/web 2: kubectl -n analytics rollout restart Deployment/web"));
  const std::string lsr_profile =
      make_profile_json("qosClass: LSR, priorityClassName: koord-prod, schedulerName: koord-scheduler");
  EXPECT_THAT(RunScan({"--with=-"}, lsr_profile),
              UnorderedElementsAre("matched new Deployment/web 2: ",
                                   "newly-denied pod.whole-cpu Deployment/web 2: "));
  EXPECT_EQ(RunUsher({"scan", "--with=-"}, lsr_profile).exit_status, 1);
  EXPECT_EQ(cluster.Get(MakeProfile("new")).status, 404);
}

TEST_F(OfflineTest, ScanValidatesNonWorkloadKinds) {
  cluster.StoreObject(ParseYamlAsJson(
      "{apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota, metadata: {name: q, namespace: "
      "analytics},"
      " spec: {min: {cpu: '2'}, max: {cpu: '1'}}}"));
  EXPECT_THAT(RunScan(), UnorderedElementsAre(testing::MatchesRegex("denied quota.* ElasticQuota/q 0: ")));
}

TEST_F(OfflineTest, ScanSkipsCompletedAndFailedJobs) {
  const std::pair<const char*, const char*> statuses[] = {
      {"active", "{}"},
      {"completed",
       "{completionTime: '2025-01-01T00:01:00Z', conditions: "
       "[{type: SuccessCriteriaMet, status: 'True'}, {type: Complete, status: 'True'}]}"},
      {"failed", "{conditions: [{type: FailureTarget, status: 'True'}, {type: Failed, status: 'True'}]}"}};
  for (const auto& [name, status] : statuses) {
    json job = ParseYamlAsJson(R"(
apiVersion: batch/v1
kind: Job
metadata: {namespace: analytics}
spec:
  template:
    metadata: {labels: {workload: latency-critical}}
    spec:
      restartPolicy: Never
      containers: [{name: app, image: app, resources: {limits: {cpu: 1500m}}}]
)");
    job["metadata"]["name"] = name;
    job["status"] = ParseYamlAsJson(status);
    job["status"]["startTime"] = "2025-01-01T00:00:00Z";
    cluster.StoreObject(job);
  }
  EXPECT_THAT(RunScan(), UnorderedElementsAre("denied pod.whole-cpu Job/active 0: "));
}

TEST_F(OfflineTest, ReviewMatchesApiServerDryRun) {
  for (const char* object :
       {"{apiVersion: v1, kind: LimitRange, metadata: {name: r, namespace: analytics},"
        " spec: {limits: [{type: Container, default: {cpu: 300m}, max: {memory: 2Gi}}]}}",
        "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, handler: vm, overhead: "
        "{podFixed: {cpu: 0.25}}}",
        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 7, "
        "globalDefault: true}"}) {
    cluster.StoreObject(ParseYamlAsJson(object));
  }
  RegisteredUsher usher(cluster);
  for (const char* workload : {"batch", "web"}) {
    json pod = MakeWorkloadPod("one", workload);
    pod["spec"]["runtimeClassName"] = "vm";
    pod["spec"]["initContainers"] =
        ParseYamlAsJson("[{name: first, image: a, resources: {requests: {cpu: 0.0001, memory: 1.5Gi}}}]");
    const json reviewed = json::parse(RunUsher({"review", "-ojson", "-"}, pod.dump()).standard_output)
                              .at("results")
                              .at(0)
                              .at("object");
    EXPECT_EQ(reviewed["spec"]["overhead"], ParseYamlAsJson("{cpu: 250m}"));
    json stored;
    WaitUntil("the API server's admission caches", [&] {
      stored = RequireOk(cluster.DryRunCreate(pod));
      return stored["spec"].contains("priorityClassName") &&
             stored["metadata"]["annotations"].contains("kubernetes.io/limit-ranger");
    });
    EXPECT_THAT(FindMismatches(reviewed, stored), IsEmpty());
    EXPECT_EQ(reviewed["metadata"]["annotations"], stored["metadata"]["annotations"]);
    for (const char* list : {"containers", "initContainers"}) {
      EXPECT_EQ(reviewed["spec"][list][0]["resources"], stored["spec"][list][0]["resources"]);
    }
  }
}

TEST_F(OfflineTest, ReviewPrefersInputOverClusterObjects) {
  const std::string input =
      MakeProfile("batch", "{selector: {matchLabels: {workload: batch}}, labels: {v: new}}").dump() +
      MakeWorkloadPod("one", "batch").dump();
  const json report = json::parse(RunUsher({"review", "-ojson", "-"}, input).standard_output);
  EXPECT_EQ(report["results"][1]["object"]["metadata"]["labels"],
            ParseYamlAsJson("{workload: batch, v: new}"));
}

TEST_F(OfflineTest, AuditModeAdmitsPodUnchangedWithWarnings) {
  const UsherProcess::Options options;
  const UsherProcess usher({"--kubeconfig", cluster.GetKubeconfigPath(), "--mode=audit",
                            fmt::format("--register-url=https://127.0.0.1:{}", options.port)},
                           options);
  ClusterResponse response;
  WaitUntil("both webhooks", [&] {
    response = cluster.DryRunCreate(MakeWorkloadPod("one", "latency-critical"));
    return response.warnings.size() == 2;
  });
  UnregisterWebhooks(cluster);
  EXPECT_EQ(RequireOk(response)["metadata"]["labels"], ParseYamlAsJson("{workload: latency-critical}"));
  EXPECT_THAT(response.warnings,
              UnorderedElementsAre(HasSubstr("would change"),
                                   AllOf(HasSubstr("pod.whole-cpu"), HasSubstr("would deny"))));
}

// A kubeconfig split over two files in $KUBECONFIG. Its user runs an exec plugin script beside the second
// file.
class ExecPluginKubeconfig {
 public:
  explicit ExecPluginKubeconfig(const std::string& kubeconfig)
      : admin_kubeconfig_(ParseYamlAsJson(ReadFile(kubeconfig))) {
    const json first_file = {
        {"current-context", "elsewhere"},
        {"clusters", admin_kubeconfig_["clusters"]},
        {"contexts", ParseYamlAsJson("[{name: cloud, context: {cluster: usher, user: sso}}]")}};
    WriteFile(directory_ / "first", first_file.dump());
    WriteFile(directory_ / "second", R"(
users:
- name: sso
  user:
    exec:
      apiVersion: client.authentication.k8s.io/v1beta1
      command: ./login
      args: ["a b;c"]
      env: [{name: REGION, value: north}]
      provideClusterInfo: true
      installHint: Install the login tool
)");
  }

  json GetToken() const { return admin_kubeconfig_["users"][0]["user"]["token"]; }
  std::string ReadCallLog() const { return ReadFile(directory_ / "login.calls"); }

  void SetCredential(const json& status, int exit_status = 0) const {
    const json credential = {{"apiVersion", "client.authentication.k8s.io/v1beta1"},
                             {"kind", "ExecCredential"},
                             {"status", status}};
    WriteFile(directory_ / "login.json", credential.dump());
    WriteFile(directory_ / "login.calls", "");
    WriteFile(directory_ / "login", fmt::format("#!/bin/sh\necho \"$1|$REGION|$KUBERNETES_EXEC_INFO\" >> "
                                                "\"$0.calls\"\ncat \"$0.json\"\nexit {}\n",
                                                exit_status));
    std::filesystem::permissions(directory_ / "login", std::filesystem::perms::owner_all);
  }

  ProcessResult RunScan() const {
    return RunCommand({GetUsherBinaryPath(), "scan", "--context=cloud", "-n", "default"},
                      {.environment = {fmt::format("KUBECONFIG={}:{}:{}", directory_ / "absent",
                                                   directory_ / "first", directory_ / "second")}});
  }

 private:
  TempDir directory_;
  json admin_kubeconfig_;
};

TEST_F(OfflineTest, ExecPluginRunsOnceUntilTokenExpires) {
  const ExecPluginKubeconfig login(cluster.GetKubeconfigPath());
  EXPECT_THAT(login.RunScan().standard_error, HasSubstr("Install the login tool"));

  login.SetCredential({{"token", login.GetToken()}, {"expirationTimestamp", "2999-01-01T00:00:00Z"}});
  EXPECT_EQ(login.RunScan().exit_status, 0);
  EXPECT_THAT(login.ReadCallLog(),
              AllOf(testing::StartsWith("a b;c|north|{"),
                    HasSubstr(R"("interactive":false,"cluster":{"server":"https://127.0.0.1:)")));
  EXPECT_EQ(std::ranges::count(login.ReadCallLog(), '\n'), 1);

  login.SetCredential({{"token", login.GetToken()}, {"expirationTimestamp", "2001-01-01T00:00:00Z"}});
  EXPECT_EQ(login.RunScan().exit_status, 0);
  EXPECT_GT(std::ranges::count(login.ReadCallLog(), '\n'), 1);

  login.SetCredential({{"token", "wrong"}});
  EXPECT_THAT(login.RunScan().standard_error, HasSubstr("HTTP 401"));
  login.SetCredential(json::object());
  EXPECT_THAT(login.RunScan().standard_error, HasSubstr("status must contain token"));
  login.SetCredential({{"token", login.GetToken()}}, 3);
  EXPECT_THAT(login.RunScan().standard_error, HasSubstr("exited with status 3"));
}

TEST(ExecPlugin, AuthenticatesWithClientCertificate) {
  const TempDir directory;
  const ProcessResult openssl =
      RunCommand({FindProgram("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                  "/O=system:masters/CN=laptop", "-out", directory / "crt", "-keyout", directory / "key"});
  ASSERT_EQ(openssl.exit_status, 0) << openssl.standard_error;
  const ControlPlane control_plane({"--client-ca-file=" + directory / "crt"});
  const ExecPluginKubeconfig login(control_plane.GetKubeconfigPath());
  login.SetCredential({{"clientCertificateData", ReadFile(directory / "crt")},
                       {"clientKeyData", ReadFile(directory / "key")}});
  const ProcessResult process = login.RunScan();
  EXPECT_EQ(process.exit_status, 0) << process.standard_error;
  EXPECT_THAT(process.standard_output, HasSubstr("Nothing to report"));
}

}  // namespace
}  // namespace usher::test
