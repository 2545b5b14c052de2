#include "base/timestamp.h"

#include <format>

#include <re2/re2.h>

#include "base/text.h"

namespace usher {

std::optional<Timestamp> ParseTimestamp(std::string_view text) {
  namespace chrono = std::chrono;
  static const RE2 kPattern(
      R"(\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.(\d+))?(Z|[+-]\d\d:[0-5]\d))");
  std::string fraction;
  std::string zone;
  if (!RE2::FullMatch(text, kPattern, &fraction, &zone)) return std::nullopt;
  const auto parse = [](std::string_view digits, size_t start, size_t length = 2) {
    return ParseInt32(digits.substr(start, length)).value_or(0);
  };
  const auto date = chrono::year(parse(text, 0, 4)) / parse(text, 5) / parse(text, 8);
  if (!date.ok()) return std::nullopt;
  fraction.resize(6, '0');
  const Timestamp local = chrono::sys_days(date) + chrono::hours(parse(text, 11)) +
                          chrono::minutes(parse(text, 14)) + chrono::seconds(parse(text, 17)) +
                          chrono::microseconds(parse(fraction, 0, 6));
  if (zone == "Z") return local;
  const chrono::minutes offset = chrono::hours(parse(zone, 1)) + chrono::minutes(parse(zone, 4));
  return zone.front() == '+' ? local - offset : local + offset;
}

std::string FormatMicroTime(std::chrono::system_clock::time_point time) {
  return std::format("{:%FT%TZ}", std::chrono::floor<std::chrono::microseconds>(time));
}

}  // namespace usher
