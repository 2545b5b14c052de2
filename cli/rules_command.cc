#include <algorithm>
#include <iostream>

#include <fmt/core.h>

#include "admission/rule_index.h"
#include "base/spelling.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "json/json_writer.h"

namespace usher {
namespace {

std::string_view GetEffectiveAction(const RuleEntry& entry) {
  if (entry.mode == RuleMode::kOff) return "off";
  return entry.mode == RuleMode::kWarn || entry.rule->max_severity == Severity::kWarn ? "warn" : "deny";
}

void PrintRuleDetails(const RuleEntry& entry) {
  const Rule& rule = *entry.rule;
  std::cout << fmt::format("{}\n  {}\n\n  Severity:   {}\n  Effective:  {}\n", rule.id, rule.summary,
                           rule.max_severity == Severity::kDeny ? "deny" : "warn", GetEffectiveAction(entry));
  for (const Plugin* plugin : entry.plugins) {
    std::cout << fmt::format("  Plugin:     {}{}: {}\n  Resources:  {}\n", plugin->name,
                             plugin->opt_in ? " (opt-in)" : "", plugin->summary,
                             DescribeResourceRules(*plugin));
  }
  std::cout << fmt::format("  Override:   --rule {}=enforce|warn|off\n", rule.id);
}

// Describes the rule whose id is `query`, or else lists the rules that match it as an id prefix or a plugin
// name.
void PrintRules(const Settings& settings, const std::string& query) {
  const Pipeline pipeline(settings, GetPluginFactories());
  std::vector<RuleEntry> matches;
  std::vector<std::string_view> ids;
  size_t id_width = 0;
  for (const RuleEntry& entry : IndexRules(pipeline)) {
    const std::string_view id = ids.emplace_back(entry.rule->id);
    if (id == query) return PrintRuleDetails(entry);
    if (!id.starts_with(query) && !std::ranges::contains(entry.plugins, query, &Plugin::name)) continue;
    matches.push_back(entry);
    id_width = std::max(id_width, id.size());
  }
  if (matches.empty())
    throw std::invalid_argument(
        fmt::format("unknown rule {}{}", QuoteString(query), FormatSuggestion(query, ids)));
  for (const RuleEntry& entry : matches)
    std::cout << fmt::format("{:{}}  {:4}  {}\n", entry.rule->id, id_width, GetEffectiveAction(entry),
                             entry.rule->summary);
}

}  // namespace

Command MakeRulesCommand() {
  const auto settings = std::make_shared<Settings>();
  return {.name = "rules",
          .summary = "List the rules with their effective actions, or describe one rule",
          .examples = "usher rules\nusher rules pod.whole-cpu\nusher rules --config config.yaml gang.",
          .arguments = {"ID", "A rule id, a rule id prefix or a plugin name"},
          .flags = MakeSettingsFlags(*settings),
          .run = [settings](const std::vector<std::string>& arguments) {
            PrintRules(*settings, arguments.empty() ? "" : arguments.front());
            return kSuccess;
          }};
}

}  // namespace usher
