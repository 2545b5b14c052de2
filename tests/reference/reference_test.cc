// The references in docs/ are generated. UPDATE_GOLDEN=1 rewrites them.

#include <map>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "admission/rule_index.h"
#include "base/files.h"
#include "base/metrics.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "tests/support/paths.h"

namespace usher::test {
namespace {

std::string FormatPageHeader(std::string_view title, std::string_view introduction) {
  return fmt::format(
      "# {}\n\n<!-- Generated. To rewrite it: UPDATE_GOLDEN=1 build/dev/usher_reference_tests -->\n\n{}\n",
      title, introduction);
}

// Escapes the Markdown syntax in `text`. Inside backticks, only "|" needs escaping.
std::string EscapeCell(std::string_view text) {
  std::string cell;
  bool in_code = false;
  for (const char c : text) {
    in_code = in_code != (c == '`');
    if (c == '|' || (!in_code && (c == '*' || c == '<'))) cell += '\\';
    cell += c;
  }
  return cell;
}

std::string FormatCode(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", text); }

std::string FormatRow(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += " " + EscapeCell(cell) + " |";
  return row + "\n";
}

std::string FormatTableHeader(std::string_view title, const std::vector<std::string>& columns) {
  return fmt::format("\n## {}\n\n", title) + FormatRow(columns) +
         FormatRow(std::vector<std::string>(columns.size(), "---"));
}

std::string GenerateRuleReference() {
  const Pipeline pipeline({}, GetPluginFactories());
  std::string page = FormatPageHeader("Plugins and rules",
                                      "`usher rules` prints the rules with your settings applied. "
                                      "[Configuration](configuration.md) describes how "
                                      "to enable or disable a plugin,\nand how to set a rule's mode.");
  page += FormatTableHeader("Plugins", {"Plugin", "Default", "Function", "Resources"});
  for (const Plugin& plugin : pipeline.GetAllPlugins()) {
    page += FormatRow({FormatCode(plugin.name), plugin.opt_in ? "off" : "on", std::string(plugin.summary),
                       DescribeResourceRules(plugin)});
  }
  page += FormatTableHeader("Rules", {"Rule", "Max severity", "Violation", "Plugin"});
  for (const RuleEntry& entry : IndexRules(pipeline)) {
    std::vector<std::string> plugins;
    plugins.reserve(entry.plugins.size());
    for (const Plugin* plugin : entry.plugins) plugins.push_back(FormatCode(plugin->name));
    page +=
        FormatRow({FormatCode(entry.rule->id), entry.rule->max_severity == Severity::kDeny ? "deny" : "warn",
                   std::string(entry.rule->summary), JoinStrings(plugins, ", ")});
  }
  return page;
}

std::string FormatFlagTable(std::string_view title, const std::vector<Flag>& flags) {
  std::string table = FormatTableHeader(title, {"Flag", "Value", "Default", "Meaning"});
  for (const Flag& flag : flags) {
    const std::string names =
        FormatCode(flag.name) + (flag.short_name.empty() ? "" : ", " + FormatCode(flag.short_name));
    table += FormatRow({names, FormatCode(flag.placeholder), FormatCode(flag.default_text), flag.help});
  }
  return table;
}

std::string GenerateFlagReference() {
  Settings settings;
  std::string file;
  std::vector<Flag> shared_flags = MakeSettingsFlags(settings);
  shared_flags.insert(shared_flags.begin(), MakeConfigFlag(file));
  std::string page = FormatPageHeader(
      "Flags",
      "Every flag except `--config` is also a key of the [config file](configuration.md). A list is split at "
      "commas, and may be given more than once.");
  page += FormatFlagTable("Settings of every command that runs rules", shared_flags);
  for (usher::Command& command : MakeCommands()) {
    std::erase_if(command.flags, [&](const Flag& flag) {
      return std::ranges::contains(shared_flags, flag.name, &Flag::name);
    });
    if (!command.flags.empty()) page += FormatFlagTable("usher " + command.name, command.flags);
  }
  return page;
}

std::string GenerateMetricReference() {
  const std::map<prometheus::MetricType, std::string> type_names = {
      {prometheus::MetricType::Counter, "Counter"},
      {prometheus::MetricType::Gauge, "Gauge"},
      {prometheus::MetricType::Histogram, "Histogram"}};
  std::string page = FormatPageHeader(
      "Metrics",
      "`usher serve` exposes these metrics at `/metrics` on `--metrics-listen`. A metric with labels "
      "appears once it has a series.");
  page += FormatTableHeader("Reference", {"Metric", "Type", "Meaning"});
  for (const auto& [name, type, help] : GetMetricDefinitions())
    page += FormatRow({FormatCode(name), type_names.at(type), std::string(help)});
  return page;
}

void ExpectPageIsCurrent(const std::string& page, const std::string& generated) {
  if (GetEnvironmentVariable("UPDATE_GOLDEN") == "1") WriteFile(GetSourcePath(page), generated);
  EXPECT_EQ(ReadFile(GetSourcePath(page)), generated)
      << page << " is out of date; run this test with UPDATE_GOLDEN=1";
}

TEST(Reference, RulesPageIsCurrent) { ExpectPageIsCurrent("docs/rules.md", GenerateRuleReference()); }
TEST(Reference, FlagsPageIsCurrent) { ExpectPageIsCurrent("docs/flags.md", GenerateFlagReference()); }
TEST(Reference, MetricsPageIsCurrent) { ExpectPageIsCurrent("docs/metrics.md", GenerateMetricReference()); }

}  // namespace
}  // namespace usher::test
