#include <algorithm>
#include <filesystem>

#include <gmock/gmock.h>

#include "admission/pipeline.h"
#include "base/files.h"
#include "cli/flags/config_file.h"
#include "cli/plugins.h"
#include "cli/serve/serve.h"
#include "controllers/webhook_configurations.h"
#include "tests/chart/config_schema.h"
#include "tests/chart/declarations.h"
#include "tests/support/helm.h"

namespace usher::test {
namespace {

// Expects the source file `relative_path` to contain `expected`. With UPDATE_GOLDEN=1, rewrites it first.
void ExpectFileContent(const std::string& relative_path, const std::string& expected) {
  if (GetEnvironmentVariable("UPDATE_GOLDEN") == "1") WriteFile(GetSourcePath(relative_path), expected);
  EXPECT_TRUE(ReadFile(GetSourcePath(relative_path)) == expected)
      << relative_path << " is out of date; run scripts/update-manifests";
}

// One test, because the plain YAML is rendered from the other files.
TEST(GeneratedFiles, MatchTheirSources) {
  ExpectFileContent("manifests/chart/files/declarations.json", GenerateDeclarationsFile());
  const std::string schema_path = "manifests/chart/values.schema.json";
  ExpectFileContent(schema_path, RegenerateConfigSchema(ReadFile(GetSourcePath(schema_path))));
  for (const auto& entry : std::filesystem::directory_iterator(GetSourcePath("manifests/crds")))
    ExpectFileContent("manifests/chart/files/crds" / entry.path().filename(), ReadFile(entry.path()));
  for (const auto& entry : std::filesystem::directory_iterator(GetSourcePath("manifests/chart/files/crds"))) {
    EXPECT_TRUE(exists(GetSourcePath("manifests/crds") / entry.path().filename()))
        << entry.path() << " has no source in manifests/crds";
  }

  const ProcessResult helm = RunHelmOnChart("template", {{"createNamespace", true}});
  ASSERT_EQ(helm.exit_status, 0) << helm.standard_error;
  // Helm versions differ in the blank lines between documents.
  std::string plain_yaml = "# Rendered from the chart by scripts/update-manifests.\n";
  for (const std::string_view line : SplitString(helm.standard_output, '\n')) {
    if (!line.empty() && !line.starts_with("# Source:")) plain_yaml.append(line) += '\n';
  }
  ExpectFileContent("manifests/plain/usher.yaml", plain_yaml);
}

// Returns the options that a replica reads from the ConfigMap among `objects`.
ServeOptions LoadServeOptions(const std::vector<json>& objects) {
  const TempDir directory;
  WriteFile(directory / "config", FindObject(objects, "ConfigMap")["data"]["usher.yaml"].get<std::string>());
  ServeOptions options;
  ApplyConfigFile(directory / "config", MakeServeFlags(options), {});
  return options;
}

// Returns the enabled `webhooks`, without clientConfig and with sorted rules.
std::set<json> NormalizeWebhooks(json webhooks) {
  std::set<json> normalized;
  for (json& webhook : webhooks) {
    if (!webhook.contains("rules")) continue;
    webhook.erase("clientConfig");
    for (json& rule : webhook["rules"]) std::sort(rule["operations"].begin(), rule["operations"].end());
    std::sort(webhook["rules"].begin(), webhook["rules"].end());
    normalized.insert(webhook);
  }
  return normalized;
}

// Expects the chart's webhooks and RBAC rules under `values` to equal those that the plugins declare.
void ExpectChartMatchesPlugins(json values, const Command& helm_flags = {}) {
  SCOPED_TRACE(values.dump());
  // In this mode the roles contain only the plugins' rules.
  values["certificates"] = {{"mode", "secret"}, {"caBundle", "-"}};
  const std::vector<json> objects = RenderChart(values, helm_flags);
  const Pipeline pipeline(LoadServeOptions(objects).settings, GetPluginFactories());
  const Settings& settings = pipeline.GetSettings();
  for (const auto& [resource, name, json_text] :
       BuildWebhookConfigurations(pipeline.GetEnabledPlugins(), "", "", {.audit = settings.audit})) {
    EXPECT_EQ(NormalizeWebhooks(FindObject(objects, resource.kind, name)["webhooks"]),
              NormalizeWebhooks(json::parse(json_text)["webhooks"]));
  }
  const json& standby =
      FindObject(objects, "MutatingWebhookConfiguration", settings.audit ? "usher" : "000-usher-audit");
  EXPECT_THAT(NormalizeWebhooks(standby["webhooks"]), testing::IsEmpty());

  std::set<json> expected_grants;
  for (const Plugin* plugin : pipeline.GetEnabledPlugins())
    expected_grants.merge(GetRbacGrants(*plugin, settings.own_namespace));
  std::set<json> grants;
  for (const json& object : objects) {
    for (const json& rule : object.value("rules", json::array()))
      grants.insert(json{{"role", object["kind"]}, {"rule", rule}});
  }
  EXPECT_EQ(grants, expected_grants);
}

json ListPluginNames() {
  json names;
  const Pipeline pipeline({}, GetPluginFactories());
  for (const Plugin& plugin : pipeline.GetAllPlugins()) names.push_back(plugin.name);
  return names;
}

TEST(Chart, MatchesEnabledPlugins) {
  ExpectChartMatchesPlugins(json::object());
  ExpectChartMatchesPlugins({{"plugins", ListPluginNames()}});
  ExpectChartMatchesPlugins({{"plugins", ListPluginNames()}, {"mode", "audit"}});
  ExpectChartMatchesPlugins(ParseYamlAsJson("plugins: [gpu-validation]"));
  ExpectChartMatchesPlugins(ParseYamlAsJson(
      "plugins: [-node-overcommit, '*', node-overcommit, node-amplification, -node-amplification]"));
  json all_disabled = {"*"};
  for (const json& name : ListPluginNames()) all_disabled.push_back("-" + name.get<std::string>());
  ExpectChartMatchesPlugins({{"plugins", all_disabled}});
}

TEST(Chart, MatchesPluginSettings) {
  json values = ParseYamlAsJson(R"(
    config:
      koordinator-namespace: colocation
      katalyst-config-groups: [config.example.com, tuning.example.com]
      katalyst-workloads: Job.v1.batch, Canary.v1beta1.example.com)");
  values["plugins"] = ListPluginNames();
  ExpectChartMatchesPlugins(values, {"--namespace=2024"});
}

TEST(Chart, DerivesSamePluralsAsFlag) {
  json workloads = {"Moose.v1.example.com/moose", "Index.v1.example.com/indices"};
  for (const char* kind : {"Rollout", "Policy", "Y", "Gateway", "Key", "Iy", "Deploy", "Buy", "Class",
                           "Sandbox", "Batch", "Mesh", "Path"})
    workloads.push_back(std::string(kind) + ".v1.example.com");
  ExpectChartMatchesPlugins({{"config", {{"katalyst-workloads", workloads}}}});
}

// Returns KIND/CONFIGURATION/WEBHOOK for each webhook that the chart renders under `values`.
std::set<std::string> ListWebhookNames(const json& values) {
  std::set<std::string> names;
  for (const json& object : RenderChart(values)) {
    for (const json& webhook : object.value("webhooks", json::array()))
      names.insert(object["kind"].dump() + "/" + object["metadata"]["name"].dump() + "/" +
                   webhook["name"].dump());
  }
  return names;
}

// A webhook that an upgrade created would have no caBundle at first.
TEST(Chart, RendersSameWebhookNamesForAllValues) {
  const std::set<std::string> expected = ListWebhookNames(ParseYamlAsJson("plugins: [gpu-validation]"));
  EXPECT_EQ(ListWebhookNames({{"plugins", ListPluginNames()}, {"mode", "audit"}}), expected);
  json values =
      ParseYamlAsJson("webhooks: {default: {failurePolicy: Ignore, failClosedIn: {key: a, values: [b]}}}");
  values["plugins"] = ListPluginNames();
  EXPECT_EQ(ListWebhookNames(values), expected);
}

TEST(ConfigSchema, AcceptsEveryValueFormOfConfigFile) {
  const ServeOptions options = LoadServeOptions(RenderChart(ParseYamlAsJson(R"(
    config:
      threads: "3"
      max-connections: 100000
      gpu-shares: "false"
      podscale-one-team: true
      log-level: null
      takeover-delay: 0
      watch-timeout: 1m30.5s
      koordinator-namespace: 2024
      koordinator-schedulers: a, b
      katalyst-schedulers: [c, 7]
      rule: {pod.whole-cpu: false}
      class-entitlements: [{namespaceSelector: {}, qosClasses: [BE]}])")));
  EXPECT_EQ(options.thread_count, 3);
  for (const char* values : {"config: {rule: pod.whole-cpu=warn}", "config: {rule: [pod.whole-cpu=warn]}",
                             "config: {output: yaml, strict: true, with: [a]}"}) {
    EXPECT_NO_THROW(RenderChart(ParseYamlAsJson(values))) << values;
  }
}

}  // namespace
}  // namespace usher::test
