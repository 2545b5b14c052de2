#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "admission/settings.h"
#include "base/text.h"
#include "json/value.h"

namespace usher {

// The definition of a flag, shared by the command line, the config file and the generated references.
struct Flag {
  enum class Arity {
    kSingle,
    kList,  // Comma-separated and repeatable.
    kNone,  // A switch: `set_values` receives "true".
  };

  std::string name;  // Includes the leading dashes.
  std::string placeholder;
  std::string help;
  std::string default_text;
  Arity arity = Arity::kSingle;
  // Both setters throw std::invalid_argument with a message that lists the accepted values.
  std::function<void(const std::vector<std::string>&)> set_values;
  std::function<void(Value)> set_config_value;  // If empty, config file values are passed to `set_values`.
  std::string short_name;
};

// Returns the index of `value` in `choices`. Throws std::invalid_argument if it is not one of them.
size_t ParseChoice(std::string_view value, const std::vector<std::string_view>& choices);

// These functions return a flag that writes to `field`, which must outlive it and holds the default value.
Flag MakeStringFlag(std::string name, std::string placeholder, std::string help, std::string& field);
Flag MakeListFlag(std::string name, std::string placeholder, std::string help,
                  std::vector<std::string>& field);
Flag MakeBoolFlag(std::string name, std::string help, bool& field);
Flag MakeSwitchFlag(std::string name, std::string help, bool& field);
Flag MakeChoiceFlag(std::string name, std::vector<std::string_view> choices, std::string help,
                    std::string& field);
Flag MakeCountFlag(std::string name, std::string help, int max, int& field);
// `min` and `max` must be string literals, such as "10m".
Flag MakeDurationFlag(std::string name, std::string help, std::string_view min, std::string_view max,
                      std::chrono::nanoseconds& field);
// `choices` are the names of the values of `Enum`, an enum or bool, in order.
template <class Enum>
Flag MakeEnumFlag(const std::string& name, const std::vector<std::string_view>& choices,
                  const std::string& help, Enum& field) {
  return {name,
          JoinStrings(choices, "|"),
          help,
          std::string(choices[static_cast<size_t>(field)]),
          Flag::Arity::kSingle,
          [&field, choices](const auto& values) {
            field = static_cast<Enum>(ParseChoice(values.back(), choices));
          }};
}

// Returns a flag that passes a YAML or JSON value to `read`. The value is valid only during that call.
Flag MakeStructuredFlag(std::string name, std::string help, std::function<void(Value)> read);

// Returns the flags that affect reviews, bound to `settings`.
std::vector<Flag> MakeSettingsFlags(Settings& settings);

}  // namespace usher
