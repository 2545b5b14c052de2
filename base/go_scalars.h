#pragma once

#include <optional>
#include <string_view>

namespace usher {

// Parses `text` like Go's strconv.ParseFloat: decimal or hexadecimal, with underscores between digits, or
// case-insensitive Inf, Infinity or NaN. Returns nullopt for other text, whitespace or overflow.
std::optional<double> ParseFloat(std::string_view text);

// Parses `text` like Go's strconv.ParseBool: 1, t, T, true, True, TRUE or their false forms, else nullopt.
std::optional<bool> ParseBool(std::string_view text);

}  // namespace usher
