#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

namespace usher {

std::string_view TrimWhitespace(std::string_view text) {
  const auto is_whitespace = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_whitespace(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_whitespace(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view StripByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string ToLowercase(std::string_view text) {
  return text | std::views::transform(ToLowerAscii) | std::ranges::to<std::string>();
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ToLowerAscii, ToLowerAscii);
}

std::vector<std::string_view> SplitString(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
    parts.push_back(text.substr(0, end));
  parts.push_back(text);
  return parts;
}

std::optional<int64_t> ParseInt64(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && IsDigit(text[1])) text.remove_prefix(1);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<int32_t> ParseInt32(std::string_view text) {
  const std::optional<int64_t> value = ParseInt64(text);
  return value && std::in_range<int32_t>(*value) ? std::optional(static_cast<int32_t>(*value)) : std::nullopt;
}

std::string FormatFirstAndCount(std::string_view first, size_t count) {
  return count == 1 ? std::string(first) : fmt::format("{} and {} more", first, count - 1);
}

std::string TruncateText(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  size_t end = max_bytes - 3;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)) + "...";
}

std::string EscapeControlCharacters(std::string_view text) {
  std::string escaped;
  size_t copied_size = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte >= 0x20 && byte < 0x7F) continue;
    const bool c1_control = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (byte > 0x7F && !c1_control) continue;
    escaped += text.substr(copied_size, i - copied_size);
    if (c1_control) ++i;
    escaped += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[i]));
    copied_size = i + 1;
  }
  escaped += text.substr(copied_size);
  return escaped;
}

std::string FormatBar(double value, double total, size_t width) {
  const double fraction = total > 0 ? std::clamp(value / total, 0.0, 1.0) : 0;
  const auto filled_count = static_cast<size_t>(std::round(fraction * static_cast<double>(width)));
  std::string bar;
  for (size_t cell = 0; cell < width; ++cell) bar += cell < filled_count ? "█" : "·";
  return bar;
}

}  // namespace usher
