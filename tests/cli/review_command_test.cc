#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.h"
#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Reviews `input` against the example cluster: the namespace analytics and the profiles `batch` and `pinned`.
ProcessResult RunReview(const std::string& input, const Command& flags = {}) {
  Command command = {GetUsherBinaryPath(), "review", "--state", GetSourcePath("examples/cluster"), "-n",
                     "analytics",          "-"};
  command.insert(command.end(), flags.begin(), flags.end());
  return RunCommand(command, {.input = input});
}

json GetLastResult(const std::string& input, Command flags = {}) {
  flags.emplace_back("-ojson");
  return json::parse(RunReview(input, flags).standard_output).at("results").back();
}

std::string MakePodYaml(std::string_view labels, std::string_view resources,
                        std::string_view extra_spec = "") {
  return fmt::format(R"(apiVersion: v1
kind: Pod
metadata:
  name: one
  labels: {{{}}}
spec:
  containers:
  - name: app
    resources: {{{}}}
  {}
)",
                     labels, resources, extra_spec);
}

std::string MakeProfileYaml(std::string_view name, std::string_view spec, std::string_view annotations = "") {
  return fmt::format(
      "apiVersion: config.koordinator.sh/v1alpha1\nkind: ClusterColocationProfile\n"
      "metadata: {{name: {}, annotations: {{{}}}}}\nspec: {{{}}}\n---\n",
      name, annotations, spec);
}

// NOLINTBEGIN(bugprone-throwing-static-initialization)
const std::string kBatchPod = MakePodYaml("workload: batch", "limits: {cpu: 1.5}");
const std::string kFractionalCpuPod =
    MakePodYaml("workload: latency-critical", "limits: {cpu: 1500m, memory: 1Gi}");
const std::string kWarnedPod = MakePodYaml("koordinator.sh/qosClass: be", "");
// NOLINTEND(bugprone-throwing-static-initialization)

TEST(ReviewCommand, ShowsMutationsWithoutApiServerDefaults) {
  const ProcessResult result = RunReview(kBatchPod);
  EXPECT_EQ(result.exit_status, 0) << result.standard_error;
  EXPECT_THAT(result.standard_output,
              AllOf(HasSubstr("<stdin>:1: Pod analytics/one: admitted with changes\n"), HasSubstr(R"(
      containers:
      - name: app
        resources:
          limits:
  -         cpu: 1500m
  +         kubernetes.io/batch-cpu: "1500"
          requests:
  -         cpu: 1500m
)"),
                    Not(HasSubstr("preemptionPolicy")), Not(HasSubstr("\x1B"))));
  EXPECT_THAT(RunReview(kBatchPod, {"--color=always"}).standard_output,
              HasSubstr("\x1B[31m-         cpu: 1500m\x1B[0m"));
}

TEST(ReviewCommand, SetsExitStatusFromSeverityAndMode) {
  const struct {
    std::string name, input;
    Command flags;
    int expected_status;
  } cases[] = {
      {"denied", kFractionalCpuPod, {}, 1},
      {"rule in warn mode", kFractionalCpuPod, {"--rule=pod.whole-cpu=warn"}, 0},
      {"audit", kFractionalCpuPod, {"--mode=audit"}, 0},
      {"audit, strict", kFractionalCpuPod, {"--mode=audit", "--strict"}, 1},
      {"warned", kWarnedPod, {}, 0},
      {"warned, strict", kWarnedPod, {"--strict"}, 1},
      {"valid, strict", kBatchPod, {"--strict"}, 0},
      {"only comments", "# empty\n---\n", {}, 2},
  };
  for (const auto& [name, input, flags, expected_status] : cases)
    EXPECT_EQ(RunReview(input, flags).exit_status, expected_status) << name;
}

TEST(ReviewCommand, ReportsPodFindingsAtWorkloadTemplatePath) {
  const std::string template_yaml = R"(template:
        metadata:
          labels:
            app: a
            koordinator.sh/qosClass: BE
        spec: {containers: [{name: app}]})";
  for (const std::string kind : {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob"}) {
    const std::string text =
        fmt::format("apiVersion: {}/v1\nkind: {}\nmetadata: {{name: w}}\nspec:\n{}\n      {}",
                    kind.ends_with("Job") ? "batch" : "apps", kind,
                    kind == "CronJob" ? "  jobTemplate:\n    spec:" : "\n", template_yaml);
    const json result = GetLastResult(text);
    const std::string prefix = kind == "CronJob" ? "spec.jobTemplate." : "";
    EXPECT_EQ(
        FindMismatches({{"verdict", "denied"},
                        {"findings",
                         {{{"rule", "pod.qos-priority"},
                           {"line", 11},
                           {"field", prefix + "spec.template.metadata.labels[koordinator.sh/qosClass]"}}}}},
                       result),
        std::vector<std::string>())
        << kind;
    EXPECT_THAT(RunReview(text).standard_output, HasSubstr("<stdin>:11: error: pod.qos-priority: "));
  }
}

TEST(ReviewCommand, PrefersInputObjectsOverState) {
  const json result = GetLastResult(
      MakeProfileYaml("batch", "selector: {matchLabels: {workload: batch}}, labels: {v: new}") + kBatchPod);
  EXPECT_EQ(result["object"]["metadata"]["labels"], ParseYamlAsJson("{workload: batch, v: new}"));
}

TEST(ReviewCommand, ListsChangesWithoutApplyingThemInAuditMode) {
  const json result = GetLastResult(kBatchPod, {"--mode=audit"});
  EXPECT_EQ(result["object"]["metadata"]["labels"], ParseYamlAsJson("{workload: batch}"));
  EXPECT_EQ(
      result["changes"][0],
      ParseYamlAsJson(
          "{path: /metadata/labels/koordinator.sh~1qosClass, op: set, plugin: profiles, source: batch}"));
}

TEST(ReviewCommand, WritesEquivalentYamlAndJsonWithoutSecrets) {
  const std::string input =
      kBatchPod + "---\n" + kFractionalCpuPod +
      "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {p: hunter2}}";
  const std::string yaml = RunReview(input, {"-o", "yaml", "--explain"}).standard_output;
  EXPECT_EQ(ParseYamlAsJson(yaml),
            json::parse(RunReview(input, {"-o", "json", "--explain"}).standard_output));
  EXPECT_EQ(ParseYamlAsJson(yaml)["summary"],
            ParseYamlAsJson("{mode: enforce, objects: 3, admitted: 1, changed: 1, denied: 1, "
                            "skipped: 1, failed: 0, warnings: 0}"));
  EXPECT_THAT(yaml, Not(HasSubstr("hunter2")));
}

TEST(ReviewCommand, PrintsNoSecretInAnyOutputFormat) {
  const auto make_auth = [](const std::string& kind, const std::string& pair) {
    return "{apiVersion: config.katalyst.kubewharf.io/v1alpha1, kind: " + kind +
           ", metadata: {name: a}, spec: {config: {basicAuthConfig: {userPasswordPairs: [" + pair + "]}}}}";
  };
  const std::string inputs[] = {
      make_auth("AuthConfiguration", "{username: ann, password: hunter22}"),
      make_auth("AuthConfiguration", "{username: hunter22, password: hunter22!}"),
      make_auth("AuthConfiguration", "hunter22"),
      make_auth("AuthConfigurations", "{username: ann, password: hunter22}"),
      make_auth("AutConfiguration", "{username: ann, pass: hunter22}"),
      "{apiVersion: v1, kind: secret, metadata: {name: s}, data: {p: hunter22}}",
      ("{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: s}, "
       "data: {p: hunter22}}]}"),
      ("{apiVersion: example.com/v1, kind: Bundle, metadata: {name: b}, "
       "objects: [{kind: Secret, data: {p: hunter22}}]}"),
      R"({apiVersion: example.com/v1, kind: Database, spec: {adminPassword: hunter22}, metadata: {name: d,
          annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"adminPassword":"hunter22"}}'}}})",
      R"({apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [
          {name: app, env: [{name: API_KEY, value: hunter22}]}]}}}})",
      MakeProfileYaml(
          "env", "patch: {spec: {containers: [{name: app, env: [{name: DB_PASSWORD, value: hunter22}]}]}}") +
          "\n---\n" + kBatchPod};
  for (const std::string& input : inputs) {
    for (const char* format : {"text", "json", "yaml"}) {
      const ProcessResult result = RunReview(input, {"--explain", "-o", format});
      EXPECT_LT(result.exit_status, 2) << input << result.standard_error;
      EXPECT_THAT(result.standard_output + result.standard_error, Not(HasSubstr("hunter"))) << input;
    }
  }
  EXPECT_THAT(RunReview(std::end(inputs)[-1]).standard_output, HasSubstr("value: <redacted>"));
}

TEST(ReviewCommand, KeepsReferencesToSecrets) {
  const json object = ParseYamlAsJson(R"(
    {apiVersion: example.com/v1, kind: SecretStore, metadata: {name: s, namespace: a},
     spec: {automountServiceAccountToken: false, secret: {secretName: db}, refs: [{kind: Secret, name: db}],
            env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}, {name: MODE, value: fast}]}})");
  EXPECT_EQ(GetLastResult(object.dump())["object"], object);
}

TEST(ReviewCommand, ReportsInvalidFilesAndReviewsTheOthers) {
  const TempDir directory;
  WriteFile(directory / "a.yaml", "kind: Pod\n\tx: 1\n");
  WriteFile(directory / "b.yml", MakePodYaml("version: 1.10", "limits: {memory: 1GB}"));
  WriteFile(directory / "c.yaml", kWarnedPod);
  WriteFile(directory / "notes.txt", "{");
  const ProcessResult result =
      RunCommand({GetUsherBinaryPath(), "review", directory.GetPath(), directory / "missing.yaml"});
  EXPECT_EQ(result.exit_status, 2);
  EXPECT_THAT(
      result.standard_error,
      AllOf(HasSubstr("a.yaml: line 2: "), HasSubstr("b.yml:5: metadata.labels[version] must be a string"),
            HasSubstr("b.yml:9: spec.containers[0].resources.limits[memory] must be a quantity"),
            HasSubstr("missing.yaml: No such file"), Not(HasSubstr("notes.txt"))));
  EXPECT_THAT(result.standard_output, HasSubstr("c.yaml:1: Pod default/one: admitted"));
}

TEST(ReviewCommand, ReportsMisspelledKind) {
  const auto review = [](std::string_view api_version, std::string_view kind) {
    return RunReview(fmt::format("apiVersion: {}\nkind: {}\nmetadata: {{name: a}}\n", api_version, kind));
  };
  EXPECT_EQ(review("v1", "pod").exit_status, 2);
  EXPECT_THAT(review("batch/v1", "Cronjob").standard_output,
              HasSubstr("kind Cronjob must be spelled CronJob"));
  EXPECT_THAT(review("v1", "Pod.").standard_error, HasSubstr("<stdin>:2: kind must be alphanumeric"));
  EXPECT_THAT(review("batch/v1beta1", "CronJob").standard_output,
              HasSubstr("did you mean CronJob in batch/v1?"));
  EXPECT_THAT(review("apps/v1", "Deploment").standard_output,
              HasSubstr("did you mean Deployment in apps/v1?"));
  EXPECT_THAT(review("apps.kruise.io/v1beta1", "StatefulSet").standard_output,
              testing::StartsWith("1 object: "));
}

TEST(ReviewCommand, EscapesControlCharacters) {
  const std::string input =
      MakeProfileYaml("z", R"(selector: {matchLabels: {a: b}}, annotations: {note: "\e[2J"})") +
      MakePodYaml(R"(a: b, workload: "\e[2J")", "");
  EXPECT_THAT(
      RunReview(input, {"--explain"}).standard_output,
      AllOf(HasSubstr("note: \"\\u001b[2J\""), HasSubstr("has workload=\\u001b[2J"), Not(HasSubstr("\x1B"))));
}

TEST(ReviewCommand, SkipsPodsInExcludedNamespaces) {
  const std::string control_plane_namespace =
      "{apiVersion: v1, kind: Namespace, metadata: {name: analytics, labels: {control-plane: x}}}\n---\n";
  const std::string denied = MakePodYaml("koordinator.sh/qosClass: BE", "");
  EXPECT_EQ(GetLastResult(denied)["verdict"], "denied");
  EXPECT_EQ(GetLastResult(denied, {"-n", "kube-system"})["verdict"], "skipped");
  EXPECT_THAT(RunReview("# first\n" + control_plane_namespace + denied).standard_output,
              HasSubstr("note: usher's pod webhooks exclude this namespace"));
}

TEST(ReviewCommand, AppliesPatchToDefaultedSecurityContext) {
  const std::string profile =
      MakeProfileYaml("p", "patch: {spec: {securityContext: {$retainKeys: [fsGroup], runAsUser: 1}}}");
  EXPECT_EQ(GetLastResult(profile + MakePodYaml("", ""))["findings"][0]["rule"], "profile.patch");
}

TEST(ReviewCommand, NotesProbabilityAndMissingPriorityClass) {
  const std::string input =
      MakeProfileYaml("rare", "selector: {matchLabels: {a: b}}, probability: 1%, labels: {c: d}") +
      MakePodYaml("a: b", "", "priorityClassName: missing");
  EXPECT_THAT(RunReview(input).standard_output,
              AllOf(HasSubstr("+     c: d"), HasSubstr("profile rare has probability 1%"),
                    HasSubstr("PriorityClass \"missing\" was not found")));
}

TEST(Explain, NamesUnmetRequirementsAndFieldAuthors) {
  const std::string input =
      MakeProfileYaml("late", "selector: {matchLabels: {workload: batch}}, schedulerName: other") +
      MakeProfileYaml(
          "selective",
          "selector: {matchExpressions: [{key: workload, operator: NotIn, values: [batch, x]}, {key: "
          "tier, operator: Exists}]}") +
      kBatchPod;
  EXPECT_THAT(RunReview(input, {"--explain"}).standard_output,
              AllOf(ContainsRegex("qosClass: BE +# profiles: batch\n"),
                    ContainsRegex("schedulerName: other +# profiles: late\n"),
                    ContainsRegex("batch-cpu: \"1500\" +# translation\n"),
                    HasSubstr("profile batch: matched and applied"),
                    HasSubstr("profile selective: not matched: selector requires workload notin (batch, x), "
                              "but the pod has workload=batch; "
                              "selector requires label tier, but the pod has no such label\n")));
  EXPECT_THAT(
      RunReview(kBatchPod, {"--explain", "-n", "new"}).standard_output,
      AllOf(HasSubstr("namespace new: not found"),
            HasSubstr("namespaceSelector requires colocation=enabled, but the namespace has no such label")));
}

TEST(Explain, GivesReasonForTranslationResult) {
  const std::string quota =
      "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q}\nspec: {hard: {cpu: 9}}\n---\n";
  const struct {
    std::string input;
    Command flags;
    std::string expected;
  } cases[] = {
      {kBatchPod,
       {},
       "to batch resources: a profile matched, and spec.priority 5000 is in the range of koord-batch"},
      {kWarnedPod, {}, "skipped: no profile matched"},
      {kFractionalCpuPod,
       {},
       "skipped: spec.priority 9000 is in the range of koord-prod; only batch and mid"},
      {MakePodYaml("workload: batch", ""), {}, "skipped: no container requests cpu or memory"},
      {quota + kBatchPod, {}, "skipped: see translate.quota"},
      {quota + kBatchPod, {"--rule=translate.quota=off"}, "whose mode is off"},
      {kBatchPod, {"--plugins=-translation,*"}, "translation: plugin disabled"},
      {MakeProfileYaml("keep", "", "config.koordinator.sh/skip-update-resources: x") + kBatchPod,
       {},
       "skipped: profile keep has the annotation"},
  };
  for (auto [input, flags, expected] : cases) {
    flags.emplace_back("--explain");
    EXPECT_THAT(GetLastResult(input, flags)["explanation"].back().get<std::string>(), HasSubstr(expected));
  }
}

// Each pod follows its PodScale and sets only limits, so the expected shares require the admitted pods.
TEST(Explain, ChartsNodeBudgetAndShares) {
  std::string input =
      "apiVersion: v1\nkind: Node\nmetadata: {name: n1}\nstatus: {allocatable: {cpu: 3, memory: 8Gi}}\n";
  for (const auto& [name, cpu] : {std::pair{"a", 2}, {"b", 4}}) {
    input += fmt::format(R"(---
apiVersion: systemautoscaler.polimi.it/v1beta1
kind: PodScale
metadata: {{name: {0}}}
spec: {{namespace: analytics, serviceLevelAgreement: s, service: s, pod: {0}, container: app, desired: {{cpu: {1}}}}}
---
apiVersion: v1
kind: Pod
metadata: {{name: {0}}}
spec: {{nodeName: n1, containers: [{{name: app, resources: {{limits: {{cpu: 1, memory: 1Gi}}}}}}]}}
)",
                         name, cpu);
  }
  EXPECT_THAT(RunReview(input, {"--explain"}).standard_output, HasSubstr(R"(
  cpu on node n1: budget 3, allocatable 3
    other requests     ······························ 0
    analytics/a (this) ██████████···················· 1 of 2 requested
    analytics/b        ████████████████████·········· 2 of 4 requested
    unallocated        ······························ 0
)"));
}

TEST(ReviewCommand, AdmitsExampleWorkloadWithoutWarnings) {
  const std::string text = ReadFile(GetSourcePath("examples/workloads/nightly.yaml"));
  EXPECT_EQ(RunReview(text, {"--strict"}).exit_status, 0);
  EXPECT_EQ(GetLastResult(text)["pod"]["spec"]["containers"][0]["resources"]["requests"],
            ParseYamlAsJson("{kubernetes.io/batch-cpu: 4k, kubernetes.io/batch-memory: 8Gi}"));
}

}  // namespace
}  // namespace usher::test
