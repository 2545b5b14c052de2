#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "tests/fuzz/fuzzing.h"

namespace usher::fuzz {

// Parses `text` with nlohmann::json. Returns nullopt if it is invalid, or could overflow that library's
// stack.
inline std::optional<nlohmann::json> ParseWithReference(std::string_view text) {
  if (std::ranges::count(text, '[') + std::ranges::count(text, '{') > 500) return std::nullopt;
  nlohmann::json value = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (value.is_discarded()) return std::nullopt;
  return value;
}

inline nlohmann::json ApplyReferencePatch(const nlohmann::json& before, std::string_view patch) {
  return patch.empty() ? before : before.patch(nlohmann::json::parse(patch));
}

}  // namespace usher::fuzz
