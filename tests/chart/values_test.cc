#include <algorithm>
#include <filesystem>

#include <gmock/gmock.h>
#include <re2/re2.h>

#include "base/files.h"
#include "base/metrics.h"
#include "tests/support/helm.h"

namespace usher::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<json> RenderYamlValues(std::string_view values, const Command& helm_flags = {}) {
  return RenderChart(ParseYamlAsJson(values), helm_flags);
}

// Expects `actual` to contain the fields of the YAML document `expected`, in which null means absent.
void ExpectFields(const json& actual, std::string_view expected) {
  EXPECT_THAT(FindMismatches(ParseYamlAsJson(expected), actual), IsEmpty());
}

json GetPodSpec(const std::vector<json>& objects) {
  return FindObject(objects, "Deployment")["spec"]["template"]["spec"];
}

TEST(Values, ReportsInvalidValues) {
  const std::pair<const char*, const char*> cases[] = {
      {"replica: 3", "replica"},
      {"plugins: [gpu-validaton]", R"(unknown plugin "gpu-validaton")"},
      {"webhooks: {pod: {failurePolicy: Fail}}", "webhooks.pod: unknown webhook"},
      {"webhooks: {pods: {timeoutSeconds: 31}}", "timeoutSeconds"},
      {"webhooks: {pods: {matchConditions: [{name: a}]}}", "expression"},
      {"webhooks: {profiles: {matchConditions: [{name: a, expression: 'true'}, {name: a, expression: "
       "'true'}]}}",
       R"(already has a condition named "a")"},
      {"config: {listen: ':1'}", "config.listen is set by the chart"},
      {R"(config: {koordinator-namespace: 'a"b'})", "may contain only letters"},
      {"config: {log-levle: debug}", "log-levle"},
      {"config: {log-level: verbose}", "/config/log-level"},
      {"config: {gpu-shares: maybe}", "/config/gpu-shares"},
      {"config: {threads: 257}", "/config/threads"},
      {"config: {watch-timeout: 30}", "/config/watch-timeout"},
      {"config: {watch-timeout: 1d}", "/config/watch-timeout"},
      {"config: {koordinator-schedulers: {a: b}}", "/config/koordinator-schedulers"},
      {"config: {rule: {pod.whole-cpus: warn}}", "pod.whole-cpus"},
      {"config: {rule: {pod.whole-cpu: ignore}}", "/config/rule/pod.whole-cpu"},
      {"certificates: {mode: secret}", "requires certificates.caBundle"},
      {"certificates: {mode: secret, caBundle: a, secretName: ''}", "requires certificates.secretName"},
      {"certificates: {mode: cert-manager}", "requires certificates.issuerRef.name"},
      {"certificates: {clients: {names: [me]}}", "requires certificates.clients.configMap"},
      {"crds: [koordinator]", R"(crds: unknown name "koordinator")"},
      {"{hostNetwork: true, ports: {webhook: 10250}}", "ports.webhook: 10250 is the kubelet's port"},
      {"{hostNetwork: true, ports: {metrics: 10250}}", "ports.metrics: 10250 is the kubelet's port"},
      {"ports: {webhook: 8080}", "ports.webhook and ports.metrics must differ"},
  };
  for (const auto& [values, expected_error] : cases) {
    SCOPED_TRACE(values);
    const ProcessResult helm = RunHelmOnChart("template", ParseYamlAsJson(values));
    EXPECT_NE(helm.exit_status, 0);
    EXPECT_THAT(helm.standard_error, HasSubstr(expected_error));
  }
}

TEST(Values, AcceptsKubeletPortWithoutHostNetwork) {
  ExpectFields(GetPodSpec(RenderYamlValues("ports: {webhook: 10250}")),
               "containers: [{ports: [{containerPort: 10250}, {}]}]");
}

// `helm upgrade --reuse-values` leaves the values that the installed chart lacks unset.
TEST(Values, RendersWithoutValuesAddedAfterFirstRelease) {
  EXPECT_EQ(
      RenderYamlValues(
          "{commonLabels: null, serviceAccount: null, networkPolicy: null, topologySpreadConstraints: null}"),
      RenderChart(json::object()));
}

TEST(Webhooks, OverridesDefaultOptionsAndKeepsBuiltInSelectors) {
  const std::vector<json> objects = RenderYamlValues(R"(
    plugins: [gpu-validation]
    webhooks:
      default: {timeoutSeconds: 2, failurePolicy: Ignore, objectSelector: {matchLabels: {reviewed: "yes"}}}
      pods: {failurePolicy: Fail, namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}})");
  ExpectFields(FindObject(objects, "ValidatingWebhookConfiguration")["webhooks"][0], R"(
    failurePolicy: Fail
    timeoutSeconds: 2
    objectSelector: {matchLabels: {reviewed: "yes"}}
    namespaceSelector:
      matchExpressions: [{values: [kube-system, usher-system]}, {key: control-plane}, {key: team}])");
}

TEST(Webhooks, AppendsToBuiltInObjectSelectorAndMatchConditions) {
  const std::vector<json> objects = RenderYamlValues(R"(
    webhooks:
      pods:
        objectSelector: {matchExpressions: [{key: team, operator: Exists}]}
        failClosedIn: {key: tier, values: [strict]}
      workloads:
        matchConditions: [{name: not-dry-run, expression: "!request.dryRun"}])");
  const json& webhooks = FindObject(objects, "MutatingWebhookConfiguration", "zzz-usher-late")["webhooks"];
  ASSERT_EQ(webhooks.size(), 2);
  for (const json& webhook : webhooks) {
    ExpectFields(webhook, R"(
      objectSelector: {matchExpressions: [{key: usher.internal/translated}, {key: team}]})");
  }
  const json& validators = FindObject(objects, "ValidatingWebhookConfiguration", "usher")["webhooks"];
  const auto workloads = std::ranges::find_if(
      validators, [](const json& webhook) { return webhook["name"] == "workloads.usher.internal"; });
  ASSERT_NE(workloads, validators.end());
  ExpectFields(*workloads, R"(
    matchConditions:
      - {name: made-by-no-controller}
      - {name: changes-template-or-labels}
      - {name: not-dry-run, expression: "!request.dryRun"})");
}

TEST(Webhooks, FailOpenInAuditMode) {
  const ProcessResult helm = RunHelmOnChart("template", ParseYamlAsJson(R"(
    mode: audit
    webhooks: {default: {failurePolicy: Fail}, pods: {failurePolicy: Ignore, failClosedIn: {key: a, values: [b]}}})"));
  EXPECT_THAT(helm.standard_output, HasSubstr("failurePolicy: Ignore"));
  EXPECT_THAT(helm.standard_output, Not(HasSubstr("failurePolicy: Fail")));
}

TEST(Deployment, HasSystemPriorityClassAndQuotaByDefault) {
  const std::vector<json> objects = RenderChart(json::object());
  EXPECT_EQ(GetPodSpec(objects)["priorityClassName"], "system-cluster-critical");
  ExpectFields(FindObject(objects, "ResourceQuota"),
               "spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, values: "
               "[system-cluster-critical]}]}}");
  EXPECT_ANY_THROW(FindObject(RenderYamlValues("priorityClassName: koord-prod"), "ResourceQuota"));
  EXPECT_ANY_THROW(FindObject(RenderYamlValues("{}", {"--namespace=kube-system"}), "ResourceQuota"));
}

TEST(Deployment, NeverStopsSoleReplicaBeforeReplacementIsReady) {
  const std::pair<const char*, int> cases[] = {
      {"replicas: 2", 0}, {"{hostNetwork: true, replicas: 1}", 0}, {"{hostNetwork: true, replicas: 2}", 1}};
  for (const auto& [values, expected] : cases) {
    EXPECT_EQ(FindObject(RenderYamlValues(values),
                         "Deployment")["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"],
              expected)
        << values;
  }
}

TEST(Deployment, CompletesTopologySpreadConstraints) {
  ExpectFields(GetPodSpec(RenderChart(json::object())),
               "topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}, {topologyKey: "
               "topology.kubernetes.io/zone}]");
  ExpectFields(GetPodSpec(RenderYamlValues(R"(
    topologySpreadConstraints:
      - {topologyKey: rack, whenUnsatisfiable: DoNotSchedule}
      - {topologyKey: row, maxSkew: 2, labelSelector: {matchLabels: {tier: control}}})")),
               R"(
    topologySpreadConstraints:
      - {maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app.kubernetes.io/name: usher}}}
      - {maxSkew: 2, matchLabelKeys: null, labelSelector: {matchLabels: {tier: control, app.kubernetes.io/name: null}}})");
}

TEST(Values, AddsCommonLabelsToEveryObjectButNoSelector) {
  const std::vector<json> objects = RenderYamlValues(R"(
    commonLabels: {team: platform, app.kubernetes.io/name: other}
    createNamespace: true
    crds: [kosmos]
    priorityClasses: true
    networkPolicy: {enabled: true}
    monitoring: {serviceMonitor: true, alerts: true, dashboard: true})");
  for (const json& object : objects) {
    SCOPED_TRACE(object["kind"].dump());
    ExpectFields(object, "metadata: {labels: {team: platform}}");
    for (const char* selector : {"/spec/selector", "/spec/podSelector", "/spec/template/spec"})
      EXPECT_THAT(object.value(json::json_pointer(selector), json::object()).dump(),
                  Not(HasSubstr("platform")));
  }
  ExpectFields(FindObject(objects, "Deployment")["spec"]["template"],
               "metadata: {labels: {team: platform, app.kubernetes.io/name: usher}}");
}

TEST(Values, AnnotatesServiceAccount) {
  ExpectFields(
      FindObject(RenderYamlValues("serviceAccount: {annotations: {owner: platform}}"), "ServiceAccount"),
      "metadata: {annotations: {owner: platform}}");
}

TEST(Values, RoutesServiceToExternalName) {
  ExpectFields(
      FindObject(RenderYamlValues("service: {externalName: usher.example, port: 8443}"), "Service"),
      "spec: {type: ExternalName, externalName: usher.example, selector: null, ports: [{port: 8443}, {}]}");
}

TEST(NetworkPolicy, RestrictsOnlyConfiguredPeers) {
  EXPECT_ANY_THROW(FindObject(RenderChart(json::object()), "NetworkPolicy"));
  const json spec = FindObject(RenderYamlValues("networkPolicy: {enabled: true}"), "NetworkPolicy")["spec"];
  ExpectFields(spec,
               "ingress: [{ports: [{port: webhook}], from: null}, {ports: [{port: metrics}], from: null}]");
  EXPECT_EQ(spec["egress"], json::parse("[{}]"));
  ExpectFields(FindObject(RenderYamlValues(R"(
    networkPolicy:
      enabled: true
      webhookFrom: [{ipBlock: {cidr: 192.0.2.0/28}}]
      metricsFrom: [{namespaceSelector: {matchLabels: {role: monitoring}}}]
      egress: [{ports: [{port: 6443}]}])"),
                          "NetworkPolicy"),
               R"(
    spec:
      ingress:
        - from: [{ipBlock: {cidr: 192.0.2.0/28}}]
        - from: [{namespaceSelector: {matchLabels: {role: monitoring}}}]
      egress: [{ports: [{port: 6443}]}])");
}

TEST(Chart, RendersWhenCopiedOutOfRepository) {
  const TempDir directory;
  using enum std::filesystem::copy_options;
  std::filesystem::copy(GetSourcePath("manifests/chart"), directory / "chart", recursive | copy_symlinks);
  const ProcessResult helm =
      RunCommand({FindProgram("helm"), "template", directory / "chart", "--set=crds={kosmos}"});
  EXPECT_THAT(helm.standard_output, HasSubstr("kind: CustomResourceDefinition")) << helm.standard_error;
}

TEST(Monitoring, QueriesOnlyExistingMetrics) {
  const std::vector<json> objects =
      RenderChart(ParseYamlAsJson("monitoring: {alerts: true, dashboard: true}"));
  const json dashboard = json::parse(
      FindObject(objects, "ConfigMap", "usher-dashboard")["data"]["usher.json"].get<std::string>());
  const std::string queries = dashboard.dump() + FindObject(objects, "PrometheusRule").dump();
  re2::StringPiece remaining(queries);
  size_t name_count = 0;
  for (std::string name; RE2::FindAndConsume(&remaining, R"((usher_\w+?)(?:_bucket)?\b)", &name);
       ++name_count)
    EXPECT_TRUE(std::ranges::contains(GetMetricDefinitions(), name, &MetricDefinition::name)) << name;
  EXPECT_GT(name_count, 10);
}

TEST(Chart, HasVersionOfBinary) {
  const json chart = ParseYamlAsJson(ReadFile(GetSourcePath("manifests/chart/Chart.yaml")));
  EXPECT_EQ(RunCommand({GetUsherBinaryPath(), "--version"}).standard_output,
            "usher " + chart["appVersion"].get<std::string>() + "\n");
}

}  // namespace
}  // namespace usher::test
