#include "cli/flags/flags.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/duration.h"
#include "base/spelling.h"
#include "json/json_writer.h"
#include "json/yaml.h"

namespace usher {

using Values = std::vector<std::string>;

size_t ParseChoice(std::string_view value, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found != choices.end()) return found - choices.begin();
  throw std::invalid_argument(fmt::format("{} must be one of {}{}", QuoteString(value),
                                          JoinStrings(choices, ", "), FormatSuggestion(value, choices)));
}

Flag MakeStringFlag(std::string name, std::string placeholder, std::string help, std::string& field) {
  const auto set = [&field](const Values& values) { field = values.back(); };
  return {std::move(name), std::move(placeholder), std::move(help), field, Flag::Arity::kSingle, set};
}

Flag MakeListFlag(std::string name, std::string placeholder, std::string help, Values& field) {
  const auto set = [&field](const Values& values) {
    field = values;
    std::erase(field, "");
  };
  const std::string initial = JoinStrings(field, ",");
  return {std::move(name), std::move(placeholder), std::move(help), initial, Flag::Arity::kList, set};
}

Flag MakeBoolFlag(std::string name, std::string help, bool& field) {
  const auto set = [&field](const Values& values) {
    field = ParseChoice(values.back(), {"true", "false"}) == 0;
  };
  return {std::move(name),          "true|false",         std::move(help),
          field ? "true" : "false", Flag::Arity::kSingle, set};
}

Flag MakeSwitchFlag(std::string name, std::string help, bool& field) {
  return {
      std::move(name), "", std::move(help), "", Flag::Arity::kNone, MakeBoolFlag("", "", field).set_values};
}

Flag MakeChoiceFlag(std::string name, std::vector<std::string_view> choices, std::string help,
                    std::string& field) {
  Flag flag = MakeStringFlag(std::move(name), JoinStrings(choices, "|"), std::move(help), field);
  flag.set_values = [&field, choices = std::move(choices)](const Values& values) {
    field = choices[ParseChoice(values.back(), choices)];
  };
  return flag;
}

Flag MakeCountFlag(std::string name, std::string help, int max, int& field) {
  const auto set = [&field, max](const Values& values) {
    field = ParseInt32(values.back()).value_or(0);
    if (field >= 1 && field <= max) return;
    throw std::invalid_argument(fmt::format("{} must be from 1 to {}", QuoteString(values.back()), max));
  };
  const std::string initial = field == 0 ? "" : std::to_string(field);
  return {std::move(name), "N", std::move(help), initial, Flag::Arity::kSingle, set};
}

Flag MakeDurationFlag(std::string name, std::string help, std::string_view min, std::string_view max,
                      std::chrono::nanoseconds& field) {
  const auto set = [&field, min, max](const Values& values) {
    const std::optional<std::chrono::nanoseconds> duration = ParseDuration(values.back());
    if (!duration || duration < ParseDuration(min) || duration > ParseDuration(max)) {
      throw std::invalid_argument(
          fmt::format("{} must be a duration from {} to {}", QuoteString(values.back()), min, max));
    }
    field = *duration;
  };
  const auto seconds = std::chrono::floor<std::chrono::seconds>(field).count();
  const auto initial = seconds % 3600 == 0 ? fmt::format("{}h", seconds / 3600) : fmt::format("{}s", seconds);
  return {std::move(name), "DURATION", std::move(help), initial, Flag::Arity::kSingle, set};
}

Flag MakeStructuredFlag(std::string name, std::string help, std::function<void(Value)> read) {
  const auto set = [read](const Values& values) {
    const Result<std::vector<Document>> parsed = ParseYaml(values.back());
    if (!parsed || parsed->size() != 1)
      throw std::invalid_argument(parsed.error_or("expected one YAML or JSON value"));
    read(parsed->front().GetRoot());
  };
  return {std::move(name), "YAML", std::move(help), "", Flag::Arity::kSingle, set, std::move(read)};
}

}  // namespace usher
