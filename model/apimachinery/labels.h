#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "json/value.h"

namespace usher {

bool IsLabelKey(std::string_view text);
bool IsLabelValue(std::string_view text);
bool IsDnsSubdomain(std::string_view text);

// The syntax that IsLabelKey and IsLabelValue accept, for error messages.
inline constexpr std::string_view kLabelKeySyntax =
    "an optional DNS prefix and '/', then at most 63 letters, digits, '-', '_' or '.', alphanumeric at both "
    "ends";
inline constexpr std::string_view kLabelValueSyntax =
    "empty, or at most 63 letters, digits, '-', '_' or '.', alphanumeric at both ends";

// An owning string map, sorted by key.
class Labels {
 public:
  using Entry = std::pair<std::string, std::string>;

  Labels() = default;
  // Copies the JSON object `map`. Throws std::invalid_argument if ValidateStrings rejects its values.
  explicit Labels(Value map);
  explicit Labels(std::vector<Entry> entries);

  std::optional<std::string_view> Find(std::string_view key) const;
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  bool empty() const { return entries_.empty(); }
  bool operator==(const Labels&) const = default;

 private:
  std::vector<Entry> entries_;
};

// Returns an error for the first of `values` that is neither a string nor null. Only a file can contain one,
// such as an unquoted `true`, which must not be read as "".
Status ValidateStrings(ChildRange<Value> values);
// Returns the items of the JSON array `list`. Throws std::invalid_argument if ValidateStrings rejects them.
std::vector<std::string> ReadStringList(Value list);

}  // namespace usher
