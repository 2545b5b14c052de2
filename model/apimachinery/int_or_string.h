#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "json/value.h"

namespace usher {

// Returns N if `text` is "N%" for a signed integer N, else nullopt (as for "5" and "1.5%").
inline std::optional<int64_t> ParsePercent(std::string_view text) {
  return text.ends_with('%') ? ParseInt64(text.substr(0, text.size() - 1)) : std::nullopt;
}

// Returns the number in the IntOrString `value` if it is a 32-bit integer or a percentage, else nullopt.
inline std::optional<int64_t> ParseIntOrPercent(Value value) {
  const std::optional<int64_t> count = value.AsInteger();
  return count && std::in_range<int32_t>(*count) ? count : ParsePercent(value.AsString());
}

}  // namespace usher
