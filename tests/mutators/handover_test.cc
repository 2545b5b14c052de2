#include <gmock/gmock.h>

#include "cache/manifest_loader.h"
#include "cli/plugins.h"
#include "tests/support/admission.h"

namespace usher::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kPodRule = R"({apiGroups: [""], operations: [CREATE], resources: [pods]})";

json MakeConfiguration(const std::string& name, const std::string& webhook,
                       const std::string& rule = kPodRule) {
  return {{"apiVersion", "admissionregistration.k8s.io/v1"},
          {"kind", "MutatingWebhookConfiguration"},
          {"metadata", {{"name", name}}},
          {"webhooks", {{{"name", webhook}, {"rules", {ParseYamlAsJson(rule)}}}}}};
}

json MakeKoordinatorPodConfiguration(const std::string& name = "other") {
  return MakeConfiguration(name, "mpod-create.koordinator.sh");
}

std::vector<std::string> ListScopes(const json& configuration) {
  const handover::UpstreamWebhooks webhooks(ToDocument(configuration).GetRoot());
  std::vector<std::string> names;
  for (const handover::MutationScopeDefinition& definition : handover::kMutationScopes) {
    if (webhooks.scopes.Contains(definition.scope))
      names.push_back(JoinStrings(std::array{GetSystemName(definition.system), definition.resource}, " "));
  }
  return names;
}

TEST(UpstreamWebhooks, DetectsSystemByWebhookDomainOrConfigurationName) {
  EXPECT_THAT(ListScopes(MakeKoordinatorPodConfiguration()), ElementsAre("koordinator pods"));
  EXPECT_THAT(ListScopes(MakeConfiguration("koordinator-mutating-webhook-configuration", "mpod.kb.io")),
              ElementsAre("koordinator pods"));
  EXPECT_THAT(ListScopes(MakeConfiguration("other", "pod-mutation.katalyst.kubewharf.io")),
              ElementsAre("katalyst pods"));
  for (const char* unrelated_name : {"mpod.kb.io", "pods.usher.internal", "pods.notkoordinator.sh"}) {
    EXPECT_THAT(ListScopes(MakeConfiguration("other", unrelated_name)), IsEmpty()) << unrelated_name;
  }
}

TEST(UpstreamWebhooks, MatchesRulesLikeApiServer) {
  const struct {
    std::string rule;
    std::vector<std::string> expected_scopes;
  } cases[] = {
      {R"({apiGroups: [""], operations: [UPDATE], resources: [pods]})", {}},
      {R"({apiGroups: [apps], operations: [CREATE], resources: [pods]})", {}},
      {R"({apiGroups: [""], operations: ["*"], resources: [nodes, pods/status]})", {}},
      {R"({apiGroups: ["*"], operations: [UPDATE], resources: [nodes/status]})",
       {"koordinator nodes/status"}},
      {R"({apiGroups: [""], operations: ["*"], resources: ["*/status"]})", {"koordinator nodes/status"}},
      {R"({apiGroups: [""], operations: ["*"], resources: ["pods/*"]})", {"koordinator pods"}},
      {R"({apiGroups: ["*"], operations: ["*"], resources: ["*"]})",
       {"koordinator pods", "koordinator elasticquotas", "koordinator reservations"}},
  };
  for (const auto& test_case : cases) {
    EXPECT_EQ(ListScopes(MakeConfiguration("other", "any.koordinator.sh", test_case.rule)),
              test_case.expected_scopes)
        << test_case.rule;
  }
}

// A pipeline that yields like that of `usher serve`, with a profile that makes every pod a batch pod.
class HandoverPipeline {
 public:
  explicit HandoverPipeline(const std::vector<std::string>& flags = {"--takeover-delay=0s"})
      : pipeline_(ParseSettingsFlags(flags), GetPluginFactories()) {
    PutObject(ParseYamlAsJson(R"(
      apiVersion: config.koordinator.sh/v1alpha1
      kind: ClusterColocationProfile
      metadata: {name: batch}
      spec: {qosClass: BE, labels: {koordinator.sh/priority-class: koord-batch}})"));
  }

  const Pipeline& GetPipeline() const { return pipeline_; }
  Store& GetUpstreamWebhookStore() const { return *upstream_webhooks_; }

  void PutObject(const json& object) const {
    StoreObject(ToDocument(object).GetMutableRoot(), pipeline_.GetStores());
    MarkComplete(pipeline_.GetStores());
  }
  void DeleteConfiguration(const std::string& configuration) const {
    GetUpstreamWebhookStore().Erase(ObjectId("", configuration));
    GetUpstreamWebhookStore().Publish();
  }

  ReviewResult Run(Phase phase, const TestRequest& request, std::chrono::nanoseconds delay = {}) const {
    Document review = ToDocument(MakeAdmissionReview(request));
    return pipeline_.Run(phase, ValueOrThrow(Request::FromReview(review.GetMutableRoot())),
                         {.yielded_scopes = pipeline_.FindYieldedScopes(MakeDeadline(delay))});
  }
  // Returns whether a pod that arrives `delay` from now is mutated.
  bool MutatesPods(std::chrono::nanoseconds delay = {}) const {
    return !Run(Phase::kMutate, {.object = ApplyTestDefaults(json::object())}, delay).patch.empty();
  }

 private:
  Pipeline pipeline_;
  Store* upstream_webhooks_ = pipeline_.FindUpstreamWebhookStore();
};

TEST(Handover, YieldsUntilLastConfigurationIsEmptiedOrDeleted) {
  const HandoverPipeline usher;
  EXPECT_TRUE(usher.MutatesPods());
  usher.PutObject(MakeKoordinatorPodConfiguration("first"));
  usher.PutObject(MakeKoordinatorPodConfiguration("second"));
  EXPECT_FALSE(usher.MutatesPods());
  usher.DeleteConfiguration("first");
  EXPECT_FALSE(usher.MutatesPods());
  json emptied = MakeKoordinatorPodConfiguration("second");
  emptied.erase("webhooks");
  usher.PutObject(emptied);
  EXPECT_TRUE(usher.MutatesPods());
}

TEST(Handover, YieldsUntilTakeoverDelayExpires) {
  const HandoverPipeline usher({"--takeover-delay=10m"});
  EXPECT_TRUE(usher.MutatesPods());
  usher.PutObject(MakeKoordinatorPodConfiguration());
  EXPECT_FALSE(usher.MutatesPods(std::chrono::hours(1)));
  usher.DeleteConfiguration("other");
  EXPECT_FALSE(usher.MutatesPods());
  EXPECT_FALSE(usher.MutatesPods(std::chrono::minutes(9)));
  EXPECT_TRUE(usher.MutatesPods(std::chrono::minutes(10)));
}

TEST(Handover, RejectsDelayWhenOutOfRange) {
  for (const std::string delay : {"5", "-1s", "11m"}) {
    EXPECT_THAT([&] { ParseSettingsFlags({"--takeover-delay=" + delay}); },
                testing::ThrowsMessage<std::invalid_argument>(HasSubstr("from 0s to 10m")));
  }
}

TEST(Handover, YieldsPerSystemAndResource) {
  const HandoverPipeline usher({"--plugins=*,node-amplification,node-overcommit"});
  const json node = ParseYamlAsJson(R"(
    apiVersion: v1
    kind: Node
    metadata: {name: host, annotations: {node.koordinator.sh/resource-amplification-ratio: '{"cpu":2}'}}
    status: {capacity: {cpu: "4"}, allocatable: {cpu: "4"}})");
  const auto get_node_patch = [&] {
    return usher.Run(Phase::kMutate, {.object = node, .old_object = node, .subresource = "status"}).patch;
  };
  const std::string node_rule = R"({apiGroups: ["*"], operations: [UPDATE], resources: [nodes/status]})";
  EXPECT_THAT(get_node_patch(), testing::AllOf(HasSubstr("katalyst"), HasSubstr("koordinator")));

  usher.PutObject(MakeConfiguration("a", "pod-mutation.katalyst.kubewharf.io"));
  usher.PutObject(MakeConfiguration("b", "node-mutation.katalyst.kubewharf.io", node_rule));
  EXPECT_THAT(get_node_patch(), testing::AllOf(Not(HasSubstr("katalyst")), HasSubstr("koordinator")));

  usher.PutObject(MakeConfiguration("c", "mnode-status.koordinator.sh", node_rule));
  EXPECT_EQ(get_node_patch(), "");
  EXPECT_TRUE(usher.MutatesPods());
}

TEST(Handover, FollowsFlagsWhenOverridden) {
  for (const char* flag : {"--yield-to-koordinator=never", "--plugins=-handover,*"}) {
    const HandoverPipeline usher({flag});
    usher.PutObject(MakeKoordinatorPodConfiguration());
    EXPECT_TRUE(usher.MutatesPods()) << flag;
  }
  EXPECT_FALSE(HandoverPipeline({"--yield-to-koordinator=always"}).MutatesPods());
  EXPECT_TRUE(HandoverPipeline({"--yield-to-katalyst=always"}).MutatesPods());
}

TEST(Handover, FailsMutationAndReadinessBeforeFirstList) {
  const HandoverPipeline usher;
  EXPECT_TRUE(usher.GetPipeline().IsReady());
  usher.GetUpstreamWebhookStore().SetSyncState(Store::SyncState::kPending);
  EXPECT_FALSE(usher.GetPipeline().IsReady());
  const TestRequest pod{.object = ApplyTestDefaults(json::object())};
  EXPECT_THAT(usher.Run(Phase::kMutate, pod).failure_message, HasSubstr("mutatingwebhookconfigurations"));
  EXPECT_EQ(usher.Run(Phase::kValidate, pod).verdict, Verdict::kAllow);
}

TEST(Handover, RemovesInternalAnnotationsAndSkipsLateHookWhenYielding) {
  const HandoverPipeline usher;
  const TestRequest request{.object = ApplyTestDefaults(ParseYamlAsJson(R"(
    metadata: {annotations: {usher.internal/translated: mid, usher.internal/profiles: "{}", kept: "1"}}
    spec: {containers: [{resources: {requests: {cpu: "1"}}}]})"))};
  EXPECT_THAT(usher.Run(Phase::kMutateLate, request).patch, HasSubstr("mid-cpu"));
  usher.PutObject(MakeKoordinatorPodConfiguration());
  EXPECT_EQ(usher.Run(Phase::kMutateLate, request).patch, "");
  json expected = request.object;
  expected["metadata"]["annotations"] = {{"kept", "1"}};
  EXPECT_EQ(request.object.patch(json::parse(usher.Run(Phase::kMutate, request).patch)), expected);
}

// Fails for a new or renamed mutator without a scope, which could duplicate an upstream webhook's mutation.
TEST(Handover, DeclaresScopeForEveryUpstreamMutator) {
  std::vector<std::string_view> mutators_without_scope;
  const Pipeline pipeline({}, GetPluginFactories());
  for (const Plugin& plugin : pipeline.GetAllPlugins()) {
    if (!plugin.mutation_scope && std::ranges::contains(plugin.hooks, Phase::kMutate, &Hook::phase))
      mutators_without_scope.push_back(plugin.name);
  }
  EXPECT_THAT(mutators_without_scope, ElementsAre("handover", "sla-defaults", "pod-advice",
                                                  "reclaimed-translation", "podscale-shares"));
}

}  // namespace
}  // namespace usher::test
