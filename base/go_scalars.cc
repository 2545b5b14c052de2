#include "base/go_scalars.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace usher {
namespace {

bool HasValidUnderscores(std::string_view number, bool hexadecimal) {
  const std::string_view digits = hexadecimal ? "0123456789abcdefABCDEF" : "0123456789";
  const auto is_digit = [&](size_t i) { return i < number.size() && digits.contains(number[i]); };
  for (size_t i = 1; i < number.size(); ++i) {
    const bool follows_prefix = hexadecimal && i == 2;
    if (number[i] == '_' && !((follows_prefix || is_digit(i - 1)) && is_digit(i + 1))) return false;
  }
  return true;
}

// Parses `number`, which has no sign.
std::optional<double> ParseMagnitude(std::string_view number) {
  if (EqualsIgnoringCase(number, "inf") || EqualsIgnoringCase(number, "infinity")) return INFINITY;
  if (number.empty() || (!IsDigit(number[0]) && number[0] != '.')) return std::nullopt;
  const bool hexadecimal = EqualsIgnoringCase(number.substr(0, 2), "0x");
  if (hexadecimal && number.find_first_of("pP") == std::string_view::npos) return std::nullopt;
  if (!HasValidUnderscores(number, hexadecimal)) return std::nullopt;
  std::string digits(number);
  std::erase(digits, '_');
  // Unlike from_chars, strtod rounds an underflow to zero, as Go does.
  char* end = nullptr;
  const double magnitude = std::strtod(digits.c_str(), &end);
  if (end != digits.data() + digits.size() || std::isinf(magnitude)) return std::nullopt;
  return magnitude;
}

}  // namespace

std::optional<double> ParseFloat(std::string_view text) {
  if (EqualsIgnoringCase(text, "nan")) return NAN;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::optional<double> magnitude = ParseMagnitude(text);
  return magnitude && negative ? -*magnitude : magnitude;
}

std::optional<bool> ParseBool(std::string_view text) {
  if (std::ranges::contains(std::array{"1", "t", "T", "true", "True", "TRUE"}, text)) return true;
  if (std::ranges::contains(std::array{"0", "f", "F", "false", "False", "FALSE"}, text)) return false;
  return std::nullopt;
}

}  // namespace usher
