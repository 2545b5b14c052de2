#include "tests/chart/config_schema.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <stdexcept>

#include <fmt/core.h>

#include "admission/pipeline.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/serve/serve.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

// Returns the largest integer that the count flag `flag` accepts.
int FindMaxCount(const Flag& flag) {
  const auto is_accepted = [&](int count) {
    try {
      flag.set_values({std::to_string(count)});
      return true;
    } catch (const std::invalid_argument&) {
      return false;
    }
  };
  return *std::ranges::partition_point(std::views::iota(1, 1 << 30), is_accepted) - 1;
}

json BuildRuleModesSchema() {
  json rule_ids;
  const Pipeline pipeline({}, GetPluginFactories());
  for (const Plugin& plugin : pipeline.GetAllPlugins()) {
    for (const Rule* rule : plugin.rules) rule_ids.push_back(rule->id);
  }
  std::sort(rule_ids.begin(), rule_ids.end());
  rule_ids.erase(std::unique(rule_ids.begin(), rule_ids.end()), rule_ids.end());
  // YAML parses an unquoted `off` as false.
  return {{"propertyNames", {{"enum", rule_ids}}},
          {"additionalProperties", {{"enum", {"enforce", "warn", "off", false}}}}};
}

// Each schema accepts null, which keeps the default. The config file converts any scalar to a string.
json BuildFlagSchema(const Flag& flag) {
  if (flag.name == "--rule") return BuildRuleModesSchema();
  if (flag.set_config_value) return json::object();
  if (flag.placeholder.contains('|')) {
    json values = SplitString(flag.placeholder, '|');
    if (flag.placeholder.ends_with("true|false")) values.insert(values.end(), {true, false});
    values.push_back(nullptr);
    return {{"enum", values}};
  }
  if (flag.placeholder == "N") {
    return {{"type", {"integer", "string", "null"}},
            {"minimum", 1},
            {"maximum", FindMaxCount(flag)},
            {"pattern", "^[+]?[0-9]+$"}};
  }
  if (flag.placeholder == "DURATION") {
    return {{"type", {"integer", "string", "null"}},
            {"minimum", 0},
            {"maximum", 0},
            {"pattern", "^[-+]?(0|([0-9.]+([nuµμm]?s|m|h))+)$"}};
  }
  const json scalar_types = {"string", "number", "boolean"};
  json schema = {{"type", scalar_types}};
  schema["type"].push_back("null");
  if (flag.arity == Flag::Arity::kList) {
    schema["type"].push_back("array");
    schema["items"]["type"] = scalar_types;
  }
  return schema;
}

}  // namespace

std::string RegenerateConfigSchema(const std::string& schema_text) {
  std::map<std::string, json> properties;
  // `usher serve` ignores the keys of the other commands, whatever their values.
  for (const auto& command : MakeCommands()) {
    for (const Flag& flag : command.flags) properties[flag.name.substr(2)] = json::object();
  }
  ServeOptions options;
  for (const Flag& flag : MakeServeFlags(options)) properties[flag.name.substr(2)] = BuildFlagSchema(flag);

  std::vector<std::string> lines;
  lines.reserve(properties.size());
  for (const auto& [key, schema] : properties)
    lines.push_back(fmt::format(R"(        "{}": {})", key, schema.dump()));
  return fmt::format(R"({}
    "config": {{
      "$comment": "Generated from the flags by scripts/update-manifests. Must be the last property.",
      "type": "object",
      "additionalProperties": false,
      "properties": {{
{}
      }}
    }}
  }}
}}
)",
                     schema_text.substr(0, schema_text.find("\n    \"config\": {")),
                     JoinStrings(lines, ",\n"));
}

}  // namespace usher::test
