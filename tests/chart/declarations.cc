#include "tests/chart/declarations.h"

#include <map>

#include <fmt/core.h>

#include "base/text.h"
#include "cli/flags/flags.h"
#include "cli/plugins.h"
#include "controllers/webhook_configurations.h"

namespace usher::test {
namespace {

using Entries = std::set<json>;                         // Each entry has a "plugin" member.
using FlagValues = std::map<std::string, std::string>;  // By flag name, without the leading dashes.

json MakeGrant(const PolicyRule& policy_rule) {
  json rule = {{"apiGroups", {policy_rule.group}},
               {"resources", {policy_rule.resource}},
               {"verbs", policy_rule.verbs}};
  if (!policy_rule.resource_names.empty()) rule["resourceNames"] = policy_rule.resource_names;
  return {{"role", policy_rule.in_own_namespace ? "Role" : "ClusterRole"}, {"rule", rule}};
}

// Returns the entries that the plugins declare under `flag_values`. Throws std::invalid_argument if a flag
// rejects its value.
Entries CollectEntries(const FlagValues& flag_values) {
  Settings settings;
  for (const Flag& flag : MakeSettingsFlags(settings)) {
    if (const auto flag_value = flag_values.find(flag.name.substr(2)); flag_value != flag_values.end())
      flag.set_values({flag_value->second});
  }
  PluginContext context(settings);
  Entries entries;
  for (const PluginContext::Factory factory : GetPluginFactories()) {
    const Plugin plugin = context.MakePlugin(factory);
    const auto add_entry = [&](json entry) {
      entry["plugin"] = plugin.name;
      entries.insert(std::move(entry));
    };
    for (const json& grant : GetRbacGrants(plugin, settings.own_namespace)) add_entry(grant);
    for (const std::string& name : plugin.ListSideEffectWebhooks()) add_entry({{"sideEffectWebhook", name}});
    for (const WebhookConfiguration& configuration :
         BuildWebhookConfigurations(std::array{&plugin}, "", "")) {
      json parsed = json::parse(configuration.json);
      for (json& webhook : parsed["webhooks"]) {
        const std::string endpoint = webhook["clientConfig"]["url"];
        webhook.erase("clientConfig");
        add_entry({{"endpoint", endpoint}, {"webhook", webhook}});
      }
    }
  }
  return entries;
}

// A unique flag value that can be searched for in the declarations.
struct Marker {
  explicit Marker(size_t number) : token(fmt::format("zq{}q", number)) {}

  // Returns the marker as a name, an API group and a Kind.version.group.
  std::vector<std::string> GetForms() const {
    return {token + "name", token + "name.example",
            fmt::format("Z{0}kind.v{1}.{0}group.example", token, kVersion)};
  }

  static constexpr int kVersion = 987;
  std::string token;
};

void ReplaceAll(std::string& text, const std::string& from, const std::string& to) {
  for (size_t position = 0; (position = text.find(from, position)) != std::string::npos;
       position += to.size())
    text.replace(position, from.size(), to);
}

// Finds the flags that affect the declarations, by setting each flag and comparing the entries.
class FlagProber {
 public:
  FlagProber() {
    Settings settings;
    for (const Flag& flag : MakeSettingsFlags(settings)) {
      const std::string name = flag.name.substr(2);
      if (flag.arity == Flag::Arity::kNone) {
        ProbeEnumFlag(name, "false", {"true", "false"});
      } else if (flag.placeholder.contains('|')) {
        ProbeEnumFlag(name, flag.default_text, SplitString(flag.placeholder, '|'));
      } else {
        ProbeStringFlag(name, flag);
      }
    }
  }

  const json& GetDefaults() const { return defaults_; }

  // Returns all entries, with ${setting} placeholders. An entry that applies only to some values of an enum
  // flag lists them under `when`.
  Entries CollectAllEntries() const {
    std::map<json, json> conditions;
    for (const json& entry : CollectEntries(marker_values_)) conditions[entry] = json::object();
    for (const auto& [name, enum_values] : enum_values_) {
      std::map<json, std::vector<std::string>> values_by_entry;
      for (const std::string& enum_value : enum_values) {
        FlagValues flag_values = marker_values_;
        flag_values[name] = enum_value;
        for (const json& entry : CollectEntries(flag_values)) values_by_entry[entry].push_back(enum_value);
      }
      for (const auto& [entry, matching_values] : values_by_entry) {
        if (matching_values.size() < enum_values.size()) conditions[entry][name] = matching_values;
      }
    }
    Entries entries;
    for (const auto& [marked_entry, when] : conditions) {
      json entry = InsertPlaceholders(marked_entry);
      if (!when.empty()) entry["when"] = when;
      entries.insert(std::move(entry));
    }
    return entries;
  }

 private:
  void ProbeEnumFlag(const std::string& name, const std::string& default_value,
                     const std::vector<std::string_view>& enum_values) {
    const auto changes_entries = [&](std::string_view enum_value) {
      return CollectEntries({{name, std::string(enum_value)}}) != default_entries_;
    };
    if (std::ranges::none_of(enum_values, changes_entries)) return;
    defaults_[name] = {default_value};
    enum_values_[name].assign(enum_values.begin(), enum_values.end());
  }

  void ProbeStringFlag(const std::string& name, const Flag& flag) {
    const Marker marker(markers_.size());
    for (const std::string& form : marker.GetForms()) {
      try {
        if (CollectEntries({{name, form}}) == default_entries_) return;
      } catch (const std::invalid_argument&) {
        continue;
      }
      defaults_[name] = SplitString(flag.default_text, ',');
      marker_values_[name] = form;
      markers_.emplace(name, marker);
      if (flag.arity == Flag::Arity::kList) list_flags_.push_back(name);
      return;
    }
  }

  json InsertPlaceholders(const json& marked_entry) const {
    std::string text = marked_entry.dump();
    for (const auto& [name, marker] : markers_) {
      ReplaceAll(text, marker_values_.at(name), "${" + name + "}");
      if (!text.contains(marker.token)) continue;
      ReplaceAll(text, "z" + marker.token + "kinds", "${" + name + ".plural}");
      ReplaceAll(text, fmt::format("v{}", Marker::kVersion), "${" + name + ".version}");
      ReplaceAll(text, marker.token + "group.example", "${" + name + ".group}");
      if (text.contains(marker.token))
        throw std::runtime_error(fmt::format("the chart cannot derive this entry from --{}: {}", name, text));
    }
    json entry = json::parse(text);
    json without_rules = entry.value("webhook", json::object());
    without_rules.erase("rules");
    for (const std::string& name : list_flags_) {
      if (without_rules.dump().contains("${" + name))
        throw std::runtime_error(
            fmt::format("--{} is a list, so the chart can substitute it only in rules: {}", name, text));
    }
    return entry;
  }

  const Entries default_entries_ = CollectEntries({});
  json defaults_ = json::object();
  FlagValues marker_values_;
  std::map<std::string, Marker> markers_;
  std::vector<std::string> list_flags_;
  std::map<std::string, std::vector<std::string>> enum_values_;
};

json ListConfigurationsByMode() {
  json modes;
  for (const bool audit : {false, true}) {
    for (const auto& [phase, path] : kEndpoints) {
      const ListOptions options = GetWebhookConfigurationListOptions(phase, audit);
      modes[audit ? "audit" : "enforce"][std::string(path)] = {{"kind", options.resource.kind},
                                                               {"name", options.name}};
    }
  }
  return modes;
}

}  // namespace

std::set<json> GetRbacGrants(const Plugin& plugin, const std::string& own_namespace) {
  std::set<json> grants;
  for (const PolicyRule& policy_rule : plugin.policy_rules) grants.insert(MakeGrant(policy_rule));
  for (const Store* store : plugin.stores) {
    const ListOptions& options = store->GetListOptions();
    // Another namespace gets no Role, because it may not exist when usher is installed.
    PolicyRule read_rule{
        options.resource.group, options.resource.plural, {"list"}, options.namespace_name == own_namespace};
    if (options.is_watched) read_rule.verbs.emplace_back("watch");
    if (!options.name.empty()) read_rule.resource_names = {options.name};
    grants.insert(MakeGrant(read_rule));
    if (options.is_watched &&
        (options.resource.origin == ApiResource::Origin::kCustom || !options.required_crds.empty()))
      grants.insert(MakeGrant({"apiextensions.k8s.io", "customresourcedefinitions", {"list", "watch"}}));
  }
  return grants;
}

// Writes one entry per line, for readable diffs.
std::string GenerateDeclarationsFile() {
  const FlagProber prober;
  std::map<std::string, std::vector<std::string>, std::less<>> lines;
  for (json entry : prober.CollectAllEntries()) {
    const std::string plugin = entry["plugin"];
    entry.erase("plugin");
    lines[plugin].push_back("\n      " + entry.dump());
  }
  std::vector<std::string> plugins;
  PluginContext context({});
  for (const PluginContext::Factory factory : GetPluginFactories()) {
    const Plugin plugin = context.MakePlugin(factory);
    plugins.push_back(fmt::format(R"(    "{}": {{"optIn": {}, "entries": [{}]}})", plugin.name, plugin.opt_in,
                                  JoinStrings(lines[std::string(plugin.name)], ",")));
  }
  return fmt::format(R"({{
  "generatedBy": "scripts/update-manifests",
  "configurations": {},
  "settings": {},
  "plugins": {{
{}
  }}
}}
)",
                     ListConfigurationsByMode().dump(), prober.GetDefaults().dump(),
                     JoinStrings(plugins, ",\n"));
}

}  // namespace usher::test
