#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace usher {

// Parses `text` like Go's time.ParseDuration ("0", "-1.5h", "2m30s"). Returns nullopt on error or overflow.
std::optional<std::chrono::nanoseconds> ParseDuration(std::string_view text);

}  // namespace usher
