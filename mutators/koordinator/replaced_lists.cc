#include "mutators/koordinator/replaced_lists.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "base/text.h"
#include "json/json_writer.h"
#include "json/value_path.h"

namespace usher::koordinator {
namespace {

// The API server adds these tolerations to every pod, and adds them again after a webhook removes them.
bool IsDefaultToleration(Value item) {
  constexpr int64_t kDefaultTolerationSeconds = 300;
  const std::string_view key = item["key"].AsString();
  return (key == "node.kubernetes.io/not-ready" || key == "node.kubernetes.io/unreachable") &&
         item["tolerationSeconds"].AsInteger() == kDefaultTolerationSeconds;
}

}  // namespace

void ReportLostListItems(Findings& findings, std::string_view profile_name, Value object, Value list,
                         Value patch_list) {
  std::string first_item;
  size_t lost_count = 0;
  for (const auto [index, item] : std::views::enumerate(list.GetItems())) {
    if (IsDefaultToleration(item) || std::ranges::contains(patch_list.GetItems(), item)) continue;
    if (++lost_count > 1) continue;
    // Only the key is printed, because an item such as a command line argument may hold a secret.
    const std::string_view key = item["key"].AsString();
    first_item = key.empty() ? fmt::format("item {}", index)
                             : "the item with key " + QuoteString(TruncateText(key, 100));
  }
  if (lost_count == 0) return;
  findings.Warn(
      kProfileReplacesList, GetValuePath(object, list), {},
      fmt::format(
          "has no merge key, so the patch of profile {} replaces the whole list and removes {}; add the "
          "items to the patch, or exclude the pod from the profile",
          profile_name, FormatFirstAndCount(first_item, lost_count)));
}

}  // namespace usher::koordinator
