// Runs every case in this directory through the pipeline, and checks that the cases cover every rule.
#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/rule_case.h"

namespace usher::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Wraps each hook of `admission`, so that a call adds the rule ids of the hook's plugin to `rule_ids`.
void TraceHooks(LocalAdmission& admission, std::set<std::string_view>& rule_ids) {
  // The cast is well-defined because `admission` is not const. It keeps tracing out of the product.
  for (Plugin& plugin : const_cast<std::vector<Plugin>&>(admission.GetPipeline().GetAllPlugins())) {
    const auto wrap = [&](auto& function) {
      if (!function) return;
      function = [&rule_ids, &plugin, inner = function](ReviewContext& review, auto object) {
        for (const Rule* rule : plugin.rules) {
          if (review.GetRuleMode(*rule) != RuleMode::kOff) rule_ids.insert(rule->id);
        }
        inner(review, object);
      };
    };
    for (Hook& hook : plugin.hooks) {
      wrap(hook.mutate);
      wrap(hook.validate);
    }
  }
}

// Runs `rule_case` in this process, and returns one message per unmet expectation.
std::vector<std::string> RunCase(const RuleCase& rule_case) {
  std::set<std::string_view> evaluated_rule_ids;
  LocalAdmission admission(rule_case.flags, rule_case.state);
  TraceHooks(admission, evaluated_rule_ids);
  const TestResponse response = admission.Admit(rule_case.request);
  std::vector<std::string> failures = rule_case.CompareResponse(response);
  if (response.denials.empty())
    failures.append_range(FindUnlistedChanges(rule_case.result, rule_case.request.object, response.object));
  for (const std::string& id : rule_case.passes) {
    if (!evaluated_rule_ids.contains(id))
      failures.push_back("passes: " + id + " is off, or no hook of its plugin ran");
    if (std::ranges::contains(response.denials, id, GetRuleId) ||
        std::ranges::contains(response.warnings, id, GetRuleId))
      failures.push_back("passes: " + id + " was reported");
  }
  return failures;
}

void ExpectCaseSucceeds(const RuleCase& rule_case) {
  for (const std::string& failure : RunCase(rule_case)) ADD_FAILURE() << failure;
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): an invalid case file should abort the program.
const size_t kCaseCount = RegisterRuleCases([](const RuleCase&) { return true; }, ExpectCaseSucceeds);

// Returns a case that creates a reclaimed_cores pod with native cpu, and has no expectations.
RuleCase MakeReclaimedPodCase(std::vector<std::string> flags) {
  const json pod = ParseYamlAsJson(R"(
metadata: {annotations: {katalyst.kubewharf.io/qos_level: reclaimed_cores}}
spec: {schedulerName: katalyst-scheduler, containers: [{resources: {limits: {cpu: "1"}, requests: {cpu: "1"}}}]})");
  return {.flags = std::move(flags), .request = {.object = ApplyTestDefaults(pod)}};
}

TEST(CaseRunner, FailsWhenRuleInPassesIsNotEvaluatedOrIsReported) {
  RuleCase rule_case = MakeReclaimedPodCase({"--rule=katalyst-qos.enhancement=off"});
  rule_case.warns = {{"katalyst-qos.resources", {""}}};
  rule_case.passes = {"katalyst-qos.level", "sla.bounds", "katalyst-qos.untranslated",
                      "katalyst-qos.enhancement", "katalyst-qos.resources"};
  EXPECT_THAT(RunCase(rule_case), ElementsAre(HasSubstr("sla.bounds is off, or no hook"),
                                              HasSubstr("katalyst-qos.untranslated is off, or no hook"),
                                              HasSubstr("katalyst-qos.enhancement is off, or no hook"),
                                              HasSubstr("katalyst-qos.resources was reported")));
}

TEST(CaseRunner, FailsWhenResultOmitsMutation) {
  RuleCase rule_case = MakeReclaimedPodCase({"--plugins=reclaimed-translation"});
  const json mark = {{"usher.internal/translated", "reclaimed"}};
  rule_case.result["metadata"] = {{"labels", mark}, {"annotations", mark}};
  EXPECT_THAT(RunCase(rule_case), ElementsAre(HasSubstr("/spec/containers: unlisted change")));
  const json reclaimed = {{"resource.katalyst.kubewharf.io/reclaimed_millicpu", "1k"}};
  json& resources = rule_case.result["spec"]["containers"][0]["resources"];
  resources["limits"] = reclaimed;
  EXPECT_THAT(RunCase(rule_case), ElementsAre(HasSubstr(R"(/limits/cpu: unlisted change from "1" to absent)"),
                                              HasSubstr("/requests/cpu: unlisted change"),
                                              HasSubstr("reclaimed_millicpu: unlisted change from absent")));
  resources["limits"]["cpu"] = nullptr;
  resources["requests"] = resources["limits"];
  EXPECT_THAT(RunCase(rule_case), IsEmpty());
}

// Returns the ids of the rules of at least `min_severity` for which no case satisfies `covers`.
std::vector<std::string> ListUncoveredRules(
    Severity min_severity, const std::function<bool(const RuleCase&, const std::string& id)>& covers) {
  std::vector<std::string> ids;
  for (const auto& [id, rule] : GetRulesById()) {
    // Only the server reports this rule, so tests/server and e2e/pods cover it.
    if (id == "review.too-large") continue;
    if (rule.max_severity >= min_severity &&
        std::ranges::none_of(GetAllRuleCases(), std::bind_back(covers, id)))
      ids.push_back(id);
  }
  return ids;
}

TEST(Coverage, HasViolatingCaseForEveryRule) {
  ASSERT_GT(kCaseCount, 0);
  const auto violates = [](const RuleCase& rule_case, const std::string& id) {
    return rule_case.denies.contains(id) || rule_case.warns.contains(id);
  };
  EXPECT_THAT(ListUncoveredRules(Severity::kWarn, violates), IsEmpty());
}

TEST(Coverage, HasPassingCaseForEveryRule) {
  const auto passes = [](const RuleCase& rule_case, const std::string& id) {
    return std::ranges::contains(rule_case.passes, id);
  };
  EXPECT_THAT(ListUncoveredRules(Severity::kWarn, passes), IsEmpty());
}

TEST(Coverage, HasEndToEndDenialForEveryDenyRule) {
  const auto denies = [](const RuleCase& rule_case, const std::string& id) {
    return rule_case.e2e && rule_case.denies.contains(id);
  };
  EXPECT_THAT(ListUncoveredRules(Severity::kDeny, denies), IsEmpty());
}

TEST(Coverage, ReferencesOnlyDeclaredRules) {
  std::set<std::string> ids;
  for (const RuleCase& rule_case : GetAllRuleCases()) {
    ids.insert_range(rule_case.passes);
    ids.insert_range(std::views::keys(rule_case.denies));
    ids.insert_range(std::views::keys(rule_case.warns));
  }
  std::erase_if(ids, [](const std::string& id) { return GetRulesById().contains(id); });
  EXPECT_THAT(ids, IsEmpty());
}

}  // namespace
}  // namespace usher::test
