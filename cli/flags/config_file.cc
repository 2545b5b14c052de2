#include "cli/flags/config_file.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/files.h"
#include "base/spelling.h"
#include "json/json_writer.h"
#include "json/yaml.h"

namespace usher {
namespace {

std::string ConvertScalarToString(Value value) {
  if (!value || value.IsArray() || value.IsObject())
    throw std::invalid_argument(TruncateText(value.ToJson(), 100) +
                                " must be a string, a number or a boolean");
  return value.IsString() ? std::string(value.AsString()) : value.ToJson();
}

void ApplyConfigValue(const Flag& flag, Value value) {
  try {
    if (flag.set_config_value) return flag.set_config_value(value);
    const bool is_list = flag.arity == Flag::Arity::kList;
    flag.set_values(is_list ? ParseConfigList(value) : std::vector{ConvertScalarToString(value)});
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", value.GetKey(), error.what()));
  }
}

void ApplyConfigMap(Value config, std::span<const Flag> flags, std::span<const Flag> ignored_flags) {
  if (!config.IsObject()) throw std::invalid_argument("expected a map of settings, such as `mode: audit`");
  std::vector<std::string_view> keys;
  for (const std::span<const Flag> group : {flags, ignored_flags}) {
    for (const Flag& flag : group) keys.push_back(std::string_view(flag.name).substr(2));
  }
  for (const Value value : config.GetMembers()) {
    const std::string_view key = value.GetKey();
    const size_t index = std::ranges::find(keys, key) - keys.begin();
    if (index == keys.size())
      throw std::invalid_argument(
          fmt::format("unknown setting {}{}", QuoteString(key), FormatSuggestion(key, keys)));
    if (value && index < flags.size()) ApplyConfigValue(flags[index], value);
  }
}

}  // namespace

std::vector<std::string> ParseConfigList(Value value) {
  std::vector<std::string> items;
  for (const Value item : value.GetItems()) items.push_back(ConvertScalarToString(item));
  if (value.IsArray()) return items;
  const std::string text = ConvertScalarToString(value);
  for (const std::string_view item : SplitString(text, ',')) items.emplace_back(TrimWhitespace(item));
  return items;
}

void ApplyConfigFile(const std::string& file, std::span<const Flag> flags,
                     std::span<const Flag> ignored_flags) {
  const std::string text = ReadFile(file);
  try {
    // Strict parsing rejects duplicate keys: a second `rule:` would silently replace the first.
    const FirstYamlDocument config = ValueOrThrow(ParseStrictYaml(text));
    if (config.has_trailing_content) throw std::invalid_argument("expected one YAML document");
    if (config.document.GetRoot()) ApplyConfigMap(config.document.GetRoot(), flags, ignored_flags);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
  }
}

}  // namespace usher
