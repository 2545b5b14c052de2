#include <iostream>
#include <set>
#include <thread>

#include <fmt/core.h>

#include "e2e/support/fixtures.h"

namespace usher::test {
namespace {

using std::chrono::steady_clock;
using testing::Contains;
using testing::HasSubstr;

constexpr const char* kKoordinatorConfigurationName = "koordinator-mutating-webhook-configuration";

// Each webhook that mutates a pod appends its name to the label `trace`.
json MakeTracedPod() {
  return ApplyTestDefaults(ParseYamlAsJson("metadata: {generateName: traced-, labels: {trace: pod}}"));
}
std::string GetTrace(const ClusterResponse& response) {
  return RequireOk(response)["metadata"]["labels"]["trace"];
}

json MutateAsUpstream(json pod) {
  if (pod.contains("/metadata/labels/trace"_json_pointer)) {
    pod["metadata"]["labels"]["trace"].get_ref<std::string&>() += "-upstream";
  }
  return pod;
}

// Creates pods from several threads until destroyed.
class PodCreator {
 public:
  struct CreatedPod {
    steady_clock::time_point send_time;
    std::string trace;
  };

  explicit PodCreator(Cluster& cluster) {
    for (std::jthread& thread : threads_) {
      thread = std::jthread([this, &cluster](const std::stop_token& stop) {
        while (!stop.stop_requested()) CreatePod(cluster);
      });
    }
  }

  void WaitForConsecutiveTraces(const std::string& trace) {
    WaitUntil("consecutive pods with trace " + trace, [&] {
      constexpr ptrdiff_t kConsecutiveCount = 30;
      const std::scoped_lock lock(mutex_);
      return std::ssize(created_pods_) >= kConsecutiveCount &&
             std::all_of(created_pods_.end() - kConsecutiveCount, created_pods_.end(),
                         [&](const CreatedPod& pod) { return pod.trace == trace; });
    });
  }

  // Returns the pods created since the previous call.
  std::vector<CreatedPod> TakeCreatedPods() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(created_pods_, {});
  }

 private:
  void CreatePod(Cluster& cluster) {
    const steady_clock::time_point send_time = steady_clock::now();
    const ClusterResponse response = cluster.Create(MakeTracedPod());
    {
      const std::scoped_lock lock(mutex_);
      created_pods_.push_back({send_time, response.IsSuccess() ? GetTrace(response) : response.GetMessage()});
    }
    std::this_thread::sleep_until(send_time + std::chrono::milliseconds(30));
  }

  std::mutex mutex_;
  std::vector<CreatedPod> created_pods_;
  std::array<std::jthread, 3> threads_;
};

void ExpectNoDoubleMutation(std::string_view direction, const std::vector<PodCreator::CreatedPod>& pods) {
  std::map<std::string, int> counts;
  std::set<steady_clock::time_point> unmutated_times;
  for (const auto& [send_time, trace] : pods) {
    ++counts[trace];
    if (trace == "pod") unmutated_times.insert(send_time);
  }
  const std::chrono::duration<double> window = unmutated_times.empty()
                                                   ? steady_clock::duration()
                                                   : *unmutated_times.rbegin() - *unmutated_times.begin();
  std::cout << fmt::format(
      "{}: {} pods, {} mutated by the upstream webhook, {} by usher, {} missed within {:.3f} s\n", direction,
      pods.size(), counts["pod-upstream"], counts["pod-usher"], unmutated_times.size(), window.count());
  for (const char* valid_trace : {"pod", "pod-upstream", "pod-usher"}) counts.erase(valid_trace);
  EXPECT_THAT(counts, testing::IsEmpty()) << direction;
}

class Handover : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    if (IsSkipped()) return;
    cluster.EnsureNamespace("team");
    cluster.StoreObject(ParseYamlAsJson(R"(
      apiVersion: config.koordinator.sh/v1alpha1
      kind: ClusterColocationProfile
      metadata: {name: trace}
      spec: {selector: {matchExpressions: [{key: trace, operator: Exists}]}, labelSuffixes: {trace: -usher}})"));
    upstream_webhook_.emplace(cluster, kKoordinatorConfigurationName, MutateAsUpstream);
  }

  const json configuration = {{"apiVersion", "admissionregistration.k8s.io/v1"},
                              {"kind", "MutatingWebhookConfiguration"},
                              {"metadata", {{"name", kKoordinatorConfigurationName}}}};

 private:
  std::optional<PodMutator> upstream_webhook_;
};

double GetPodYieldingGauge(RegisteredUsher& usher, const std::string& system = "koordinator") {
  return usher->GetMetricValue("usher_handover_yielding",
                               fmt::format(R"(resource="pods",system="{}")", system));
}

TEST_F(Handover, MutatesNoPodTwiceWhenSwitchingToUsherAndBack) {
  const json webhooks = RequireOk(cluster.Get(configuration))["webhooks"];
  PodCreator pods(cluster);
  RegisteredUsher usher(cluster);
  ExpectNoDoubleMutation("installing", pods.TakeCreatedPods());
  pods.WaitForConsecutiveTraces("pod-upstream");
  EXPECT_EQ(GetPodYieldingGauge(usher), 1);
  EXPECT_EQ(GetPodYieldingGauge(usher, "katalyst"), 0);
  EXPECT_THAT(usher->ReadLog(),
              testing::ContainsRegex(fmt::format("{}.*profiles", kKoordinatorConfigurationName)));

  // Koordinator's chart empties its configuration.
  RequireOk(cluster.Patch(configuration, {{"webhooks", nullptr}}));
  pods.WaitForConsecutiveTraces("pod-usher");
  ExpectNoDoubleMutation("to usher", pods.TakeCreatedPods());
  EXPECT_EQ(GetPodYieldingGauge(usher), 0);
  EXPECT_THAT(usher->ReadLog(), testing::ContainsRegex("pods.* 1s"));

  // The chart restores the webhook with a newline as its caBundle, which koord-manager replaces at startup.
  json untrusted_webhooks = webhooks;
  untrusted_webhooks[0]["clientConfig"]["caBundle"] = "Cg==";
  RequireOk(cluster.Patch(configuration, {{"webhooks", untrusted_webhooks}}));
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  RequireOk(cluster.Patch(configuration, {{"webhooks", webhooks}}));
  pods.WaitForConsecutiveTraces("pod-upstream");
  ExpectNoDoubleMutation("back", pods.TakeCreatedPods());
  EXPECT_EQ(GetPodYieldingGauge(usher), 1);
}

TEST_F(Handover, RunsBothWebhooksWhenYieldingIsDisabled) {
  RegisteredUsher usher(cluster, {"--yield-to-koordinator=never"});
  EXPECT_EQ(GetTrace(cluster.DryRunCreate(MakeTracedPod())), "pod-upstream-usher");
  EXPECT_EQ(GetPodYieldingGauge(usher), 0);
  EXPECT_THAT(usher->ReadLog(), HasSubstr(kKoordinatorConfigurationName));
}

TEST_F(Handover, ValidatesWhileYielding) {
  const RegisteredUsher usher(cluster);
  json pod = MakeTracedPod();
  pod["metadata"]["labels"]["koordinator.sh/qosClass"] = "BE";
  EXPECT_THAT(cluster.DryRunCreate(pod).GetMessage(), HasSubstr("pod.qos-priority"));
}

TEST_F(Handover, RemovesTranslatedAnnotationWhileYielding) {
  const RegisteredUsher usher(cluster);
  const json admitted = RequireOk(cluster.DryRunCreate(ApplyTestDefaults(ParseYamlAsJson(R"(
    metadata: {annotations: {usher.internal/translated: mid}}
    spec: {containers: [{resources: {requests: {cpu: "1"}}}]})"))));
  EXPECT_FALSE(admitted.contains("/metadata/annotations/usher.internal~1translated"_json_pointer));
  EXPECT_EQ(admitted["spec"]["containers"][0]["resources"], ParseYamlAsJson(R"(requests: {cpu: "1"})"));
}

TEST_F(Handover, ReviewsBeforeUpstreamWebhookInAuditMode) {
  // This profile matches only before the upstream webhook mutates the pod.
  cluster.StoreObject(ParseYamlAsJson(R"(
    apiVersion: config.koordinator.sh/v1alpha1
    kind: ClusterColocationProfile
    metadata: {name: untouched}
    spec: {selector: {matchLabels: {trace: pod}}, labels: {seen-first: "1"}})"));
  RegisteredUsher usher(cluster, {"--mode=audit"});
  const ClusterResponse response = cluster.DryRunCreate(MakeTracedPod());
  EXPECT_THAT(response.warnings, Contains(testing::ContainsRegex("audit mode.*metadata.labels")));
  EXPECT_THAT(usher->ReadLog(), testing::ContainsRegex("would change .*/metadata/labels/seen-first"));
  EXPECT_EQ(RequireOk(response)["metadata"]["labels"], json({{"trace", "pod-upstream"}}));
}

}  // namespace
}  // namespace usher::test
