#include "admission/rule_index.h"

#include <map>
#include <ranges>

#include <fmt/core.h>

namespace usher {

std::vector<RuleEntry> IndexRules(const Pipeline& pipeline) {
  const auto& modes = pipeline.GetSettings().rule_modes;
  std::map<std::string_view, RuleEntry> by_id;
  for (const Plugin& plugin : pipeline.GetAllPlugins()) {
    const bool is_enabled = pipeline.IsEnabled(plugin.name);
    for (const Rule* rule : plugin.rules) {
      RuleEntry& entry = by_id.try_emplace(rule->id, RuleEntry{rule, {}, RuleMode::kOff}).first->second;
      entry.plugins.push_back(&plugin);
      const auto mode = modes.find(rule->id);
      if (is_enabled) entry.mode = mode == modes.end() ? RuleMode::kEnforce : mode->second;
    }
  }
  return by_id | std::views::values | std::ranges::to<std::vector>();
}

std::string DescribeResourceRules(const Plugin& plugin) {
  std::map<std::string, Operations> operations_by_resource;
  for (const Hook& hook : plugin.hooks) {
    const ResourceRule& rule = hook.rule;
    operations_by_resource[rule.resource == "*" ? "every kind of " + rule.group : rule.GetResourcePath()] |=
        rule.operations;
  }
  std::vector<std::string> parts;
  for (const auto& [path, operations] : operations_by_resource) {
    std::vector<std::string_view> names;
    for (const auto& [operation, name] : kOperationNames) {
      if ((operations & operation) != 0) names.push_back(name);
    }
    parts.push_back(fmt::format("{} ({})", path, JoinStrings(names, ", ")));
  }
  return JoinStrings(parts, ", ");
}

}  // namespace usher
