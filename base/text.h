#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace usher {

// A hash map that supports lookup by std::string_view without a copy.
struct StringHash : std::hash<std::string_view> {
  using is_transparent = void;
};
template <class T>
using StringMap = std::unordered_map<std::string, T, StringHash, std::equal_to<>>;

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char ToLowerAscii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Returns `text` without leading and trailing ASCII whitespace.
std::string_view TrimWhitespace(std::string_view text);
std::string_view StripByteOrderMark(std::string_view text);

// Case conversion and comparison apply to ASCII letters only.
std::string ToLowercase(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);
// Returns the parts of `text` between occurrences of `separator`, including empty ones: "" has one part.
std::vector<std::string_view> SplitString(std::string_view text, char separator);

template <class Strings>
std::string JoinStrings(const Strings& parts, std::string_view separator) {
  std::string joined;
  for (std::string_view prefix; const auto& part : parts)
    joined.append(std::exchange(prefix, separator)).append(part);
  return joined;
}

// Parses `text` like Go's strconv.ParseInt in base 10 (sign and leading zeros allowed), or returns nullopt.
std::optional<int64_t> ParseInt64(std::string_view text);
std::optional<int32_t> ParseInt32(std::string_view text);

// Returns `first` if `count` is 1, else "<first> and <count - 1> more".
std::string FormatFirstAndCount(std::string_view first, size_t count);

// Returns `text`, or if it exceeds `max_bytes`, a prefix of whole UTF-8 characters and "..." that fits.
std::string TruncateText(std::string_view text, size_t max_bytes);
// Returns `text` with control characters escaped as \uXXXX, for a single-line header or log message.
std::string EscapeControlCharacters(std::string_view text);

// Returns a bar of `width` cells, of which the fraction `value` / `total` is filled.
std::string FormatBar(double value, double total, size_t width);

}  // namespace usher
