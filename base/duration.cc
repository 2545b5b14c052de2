#include "base/duration.h"

#include <algorithm>
#include <map>

#include "base/int128.h"

namespace usher {
namespace {

constexpr std::string_view kNumberCharacters = "0123456789.";
constexpr Int128 kMaxMagnitude = Int128{1} << 63;

// Returns `number` × `unit` nanoseconds, truncated, or nullopt. A result above kMaxMagnitude means overflow.
std::optional<Int128> ParseDurationTerm(std::string_view number, int64_t unit) {
  if (number.empty() || number == "." || std::ranges::count(number, '.') > 1) return std::nullopt;
  const size_t point_index = std::min(number.find('.'), number.size());
  Int128 integer = 0;
  for (const char c : number.substr(0, point_index))
    integer = std::min((integer * 10) + (c - '0'), kMaxMagnitude + 1);
  Int128 fraction = 0;
  for (size_t i = number.size() - 1; i > point_index; --i)
    fraction = (fraction + (Int128{number[i] - '0'} * unit)) / 10;
  return (integer * unit) + fraction;
}

}  // namespace

std::optional<std::chrono::nanoseconds> ParseDuration(std::string_view text) {
  static const std::map<std::string_view, int64_t> kNanosecondsPerUnit = {
      {"ns", 1},         {"us", 1'000},        {"\u00b5s", 1'000},    {"\u03bcs", 1'000},
      {"ms", 1'000'000}, {"s", 1'000'000'000}, {"m", 60'000'000'000}, {"h", 3'600'000'000'000}};
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return std::chrono::nanoseconds(0);
  if (text.empty()) return std::nullopt;
  Int128 total = 0;
  while (!text.empty()) {
    const std::string_view number = text.substr(0, text.find_first_not_of(kNumberCharacters));
    text.remove_prefix(number.size());
    const auto unit = kNanosecondsPerUnit.find(text.substr(0, text.find_first_of(kNumberCharacters)));
    if (unit == kNanosecondsPerUnit.end()) return std::nullopt;
    text.remove_prefix(unit->first.size());
    const std::optional<Int128> term = ParseDurationTerm(number, unit->second);
    if (!term) return std::nullopt;
    total += *term;
    if (total > (negative ? kMaxMagnitude : kMaxMagnitude - 1)) return std::nullopt;
  }
  return std::chrono::nanoseconds(static_cast<int64_t>(negative ? -total : total));
}

}  // namespace usher
