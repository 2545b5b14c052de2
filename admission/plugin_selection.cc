#include "admission/plugin_selection.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/spelling.h"
#include "json/json_writer.h"

namespace usher {
namespace {

std::string_view GetPluginName(std::string_view entry) {
  return entry.substr(entry.starts_with('-') ? 1 : 0);
}

void RequireKnownName(std::string_view noun, std::string_view name,
                      std::span<const std::string_view> known_names) {
  if (std::ranges::contains(known_names, name)) return;
  throw std::invalid_argument(
      fmt::format("there is no {} {}{}", noun, QuoteString(name), FormatSuggestion(name, known_names)));
}

}  // namespace

std::vector<const Plugin*> SelectPlugins(std::span<const Plugin> plugins, std::span<const std::string> list) {
  std::vector<std::string_view> names;
  for (const Plugin& plugin : plugins) names.push_back(plugin.name);
  for (const std::string& entry : list) {
    if (entry != "*") RequireKnownName("plugin", GetPluginName(entry), names);
  }
  const bool enables_defaults = std::ranges::contains(list, "*");
  std::vector<const Plugin*> selected;
  for (const Plugin& plugin : plugins) {
    const auto mention = std::ranges::find(list, plugin.name, GetPluginName);
    if (mention == list.end() ? enables_defaults && !plugin.opt_in : !mention->starts_with('-'))
      selected.push_back(&plugin);
  }
  return selected;
}

void CheckRuleModes(std::span<const Plugin> plugins, const Settings& settings) {
  std::vector<std::string_view> ids;
  for (const Plugin& plugin : plugins) {
    for (const Rule* rule : plugin.rules) ids.push_back(rule->id);
  }
  for (const auto& [id, mode] : settings.rule_modes) RequireKnownName("rule", id, ids);
}

}  // namespace usher
