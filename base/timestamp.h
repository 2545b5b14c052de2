#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace usher {

// In microseconds, because 64-bit nanoseconds cannot represent every RFC 3339 year.
using Timestamp = std::chrono::sys_time<std::chrono::microseconds>;

// Parses `text` as RFC 3339 (2031-11-20T08:00:00Z, with optional fraction or offset), or returns nullopt.
std::optional<Timestamp> ParseTimestamp(std::string_view text);

// Returns `time` as RFC 3339 in UTC, with the six fraction digits that a metav1.MicroTime requires.
std::string FormatMicroTime(std::chrono::system_clock::time_point time);

}  // namespace usher
