#include <gmock/gmock.h>

#include "base/files.h"
#include "cache/manifest_loader.h"
#include "cli/flags/config_file.h"
#include "cli/plugins.h"
#include "controllers/webhook_configurations.h"
#include "tests/support/admission.h"
#include "tests/support/usher_process.h"

namespace usher::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

ProcessResult RunRulesWithConfig(const std::string& config, const Command& arguments) {
  const TempDir directory;
  WriteFile(directory / "usher.yaml", config);
  Command command = {GetUsherBinaryPath(), "rules", "--config", directory / "usher.yaml"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return RunCommand(command);
}

TEST(ConfigFile, SetsFlagsUnlessCommandLineOverrides) {
  const std::string config =
      "\xEF\xBB\xBF# modes\r\nrule:\r\n  pod.whole-cpu: off\r\n  pod.immutable: warn\r\n"
      "plugins: ['*', gpu-validation]\r\nlisten: ':1'\r\nnamespace:\r\n";
  EXPECT_THAT(RunRulesWithConfig(config, {"pod.whole-cpu"}).standard_output, HasSubstr("Effective:  off"));
  EXPECT_THAT(RunRulesWithConfig(config, {"pod.gpu"}).standard_output, HasSubstr("Effective:  deny"));
  EXPECT_THAT(RunRulesWithConfig(config, {"pod.gpu", "--plugins=*"}).standard_output,
              HasSubstr("Effective:  off"));
  EXPECT_THAT(
      RunRulesWithConfig(config, {"pod.", "--rule=pod.whole-cpu=enforce"}).standard_output,
      AllOf(testing::ContainsRegex("pod.whole-cpu +deny"), testing::ContainsRegex("pod.immutable +warn")));
}

TEST(ConfigFile, RejectsInvalidSettings) {
  const std::pair<std::string, std::string> cases[] = {
      {"plugin: [a]", R"(usher.yaml: unknown setting "plugin"; did you mean "plugins"?)"},
      {"plugins: [translaton]", R"(plugin "translaton"; did you mean "translation"?)"},
      {"rule: {pod.whole-cpus: warn}", R"(rule "pod.whole-cpus"; did you mean "pod.whole-cpu"?)"},
      {"mode: audi", R"(mode: "audi" must be one of enforce, audit)"},
      {"mode: [audit]", "must be a string, a number or a boolean"},
      {"rule: {}\nrule: {}", R"(line 2: key "rule" is given twice)"},
      {"- mode", "expected a map of settings"},
      {"mode: audit\n---\nmode: enforce", "expected one YAML document"},
  };
  for (const auto& [config, expected_error] : cases) {
    const ProcessResult result = RunRulesWithConfig(config, {});
    EXPECT_EQ(result.exit_status, 2) << config;
    EXPECT_THAT(result.standard_error, HasSubstr(expected_error));
  }
}

TEST(ConfigFile, ParsesStructuredValueLikeCommandLine) {
  std::vector<std::string> values;
  const Flag flag = MakeStructuredFlag("--teams", "", [&](Value value) { values.push_back(value.ToJson()); });
  const TempDir directory;
  WriteFile(directory / "usher.yaml", "teams:\n- {name: a, size: 2}\n");
  ApplyConfigFile(directory / "usher.yaml", {&flag, 1});
  flag.set_values({"[{name: a, size: 2}]"});
  EXPECT_THAT(values, ElementsAre(R"([{"name":"a","size":2}])", R"([{"name":"a","size":2}])"));
}

TEST(CommandLine, SuggestsClosestCommandFlagOrRule) {
  EXPECT_THAT(RunCommand({GetUsherBinaryPath(), "reviw"}).standard_error,
              HasSubstr("did you mean \"review\"?"));
  EXPECT_THAT(RunCommand({GetUsherBinaryPath(), "review", "--explan", "-"}).standard_error,
              HasSubstr("did you mean \"--explain\"?"));
  EXPECT_THAT(RunCommand({GetUsherBinaryPath(), "rules", "pod.imutable"}).standard_error,
              HasSubstr("did you mean \"pod.immutable\"?"));
  EXPECT_THAT(RunCommand({GetUsherBinaryPath(), "--version"}).standard_output,
              testing::MatchesRegex("usher [0-9.]+\n"));
}

json MakeAnalyticsPod(const std::string& workload) {
  json pod = ApplyTestDefaults(ParseYamlAsJson(
      "{metadata: {namespace: analytics}, spec: {containers: [{resources: {requests: {cpu: 1500m}}}]}}"));
  pod["metadata"]["labels"]["workload"] = workload;
  return pod;
}

TEST(AuditMode, ReportsWithoutPatchingOrDenying) {
  const UsherProcess usher({"--state", GetSourcePath("examples/cluster"), "--mode=audit"});
  const json mutated =
      usher.PostReview("/mutate", MakeAdmissionReview({.object = MakeAnalyticsPod("batch")}));
  EXPECT_FALSE(mutated.contains("patch"));
  EXPECT_THAT(mutated["auditAnnotations"].value("would-change", ""), HasSubstr("/spec/priorityClassName"));
  EXPECT_THAT(mutated["warnings"].dump(), HasSubstr("audit mode: usher would change "));

  // The pod violates the rule only after the profile, which audit mode does not apply, sets its QoS class to
  // LSR.
  const json validated =
      usher.PostReview("/validate", MakeAdmissionReview({.object = MakeAnalyticsPod("latency-critical")}));
  EXPECT_EQ(validated["allowed"], true);
  EXPECT_EQ(validated["auditAnnotations"], ParseYamlAsJson("{would-deny: pod.whole-cpu}"));
  EXPECT_THAT(validated["warnings"].dump(),
              AllOf(HasSubstr("[\"pod.whole-cpu: "), HasSubstr("would deny this")));

  EXPECT_THAT(usher.ReadLog(), HasSubstr("pods analytics/example: audit: would deny by pod.whole-cpu"));
  EXPECT_EQ(usher.GetMetricValue("usher_reviews_total", "would_patch"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_reviews_total", "would_deny"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_findings_total", R"(action="would_deny",rule="pod.whole-cpu")"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_profile_matched_total"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_profile_applied_total"), 0);
}

TEST(AuditMode, MakesEveryWebhookFailOpen) {
  const auto count_fail_closed = [](bool audit) {
    const Pipeline pipeline({.audit = audit}, GetPluginFactories());
    return std::ranges::count_if(
        BuildWebhookConfigurations(pipeline.GetEnabledPlugins(), "", "", {.audit = audit}),
        [](const WebhookConfiguration& configuration) { return configuration.json.contains(R"("Fail")"); });
  };
  EXPECT_GT(count_fail_closed(false), 0);
  EXPECT_EQ(count_fail_closed(true), 0);
}

TEST(Handover, SkipsMutatorsExceptInAuditMode) {
  for (const bool audit : {false, true}) {
    const Pipeline pipeline({.audit = audit, .handover = {.koordinator = handover::YieldPolicy::kAlways}},
                            GetPluginFactories());
    LoadState(std::vector{GetSourcePath("examples/cluster").string()}, pipeline.GetStores());
    Document review = ToDocument(MakeAdmissionReview({.object = MakeAnalyticsPod("batch")}));
    const ReviewResult result =
        pipeline.Run(Phase::kMutate, ValueOrThrow(Request::FromReview(review.GetMutableRoot())),
                     {.yielded_scopes = pipeline.FindYieldedScopes({})});
    EXPECT_EQ(result.verdict, Verdict::kAllow);
    EXPECT_EQ(result.profile_uses.size(), audit ? 1 : 0);
  }
}

}  // namespace
}  // namespace usher::test
