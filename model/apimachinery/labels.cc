#include "model/apimachinery/labels.h"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "base/text.h"

namespace usher {
namespace {

bool IsLowerOrDigit(char c) { return IsDigit(c) || (c >= 'a' && c <= 'z'); }
bool IsAlphanumeric(char c) { return IsLowerOrDigit(c) || (c >= 'A' && c <= 'Z'); }

// Returns whether `text` consists of letters and `punctuation`, and starts and ends with a letter.
bool IsName(std::string_view text, bool (*is_letter)(char), std::string_view punctuation) {
  return !text.empty() && is_letter(text.front()) && is_letter(text.back()) &&
         std::ranges::all_of(text, [&](char c) { return is_letter(c) || punctuation.contains(c); });
}

bool IsLabelName(std::string_view text) { return text.size() <= 63 && IsName(text, IsAlphanumeric, "-_."); }
bool IsDnsName(std::string_view text) { return IsName(text, IsLowerOrDigit, "-"); }

}  // namespace

Status ValidateStrings(ChildRange<Value> values) {
  for (const Value value : values) {
    if (!value || value.IsString()) continue;
    const std::string prefix = value.GetKey().empty() ? "" : std::string(value.GetKey()) + ": ";
    return Error{prefix + TruncateText(value.ToJson(), 100) + " must be a string; quote it"};
  }
  return {};
}

bool IsDnsSubdomain(std::string_view text) {
  return text.size() <= 253 && std::ranges::all_of(SplitString(text, '.'), IsDnsName);
}

bool IsLabelKey(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return IsLabelName(text);
  return IsDnsSubdomain(text.substr(0, slash)) && IsLabelName(text.substr(slash + 1));
}

bool IsLabelValue(std::string_view text) { return text.empty() || IsLabelName(text); }

Labels::Labels(Value map) {
  if (const Status status = ValidateStrings(map.GetMembers()); !status)
    throw std::invalid_argument(status.error());
  entries_.reserve(map.size());
  for (const Value member : map.GetMembers()) entries_.emplace_back(member.GetKey(), member.AsString());
  std::ranges::sort(entries_);
}

Labels::Labels(std::vector<Entry> entries) : entries_(std::move(entries)) { std::ranges::sort(entries_); }

std::optional<std::string_view> Labels::Find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(entries_, key, std::less(), &Entry::first);
  if (found == entries_.end() || found->first != key) return std::nullopt;
  return found->second;
}

std::vector<std::string> ReadStringList(Value list) {
  if (const Status status = ValidateStrings(list.GetItems()); !status)
    throw std::invalid_argument(status.error());
  return std::views::transform(list.GetItems(), &Value::AsString) |
         std::ranges::to<std::vector<std::string>>();
}

}  // namespace usher
