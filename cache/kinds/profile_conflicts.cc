#include "cache/kinds/profile_conflicts.h"

#include <ranges>
#include <vector>

#include <fmt/core.h>

#include "model/koordinator/classes.h"

namespace usher::koordinator {
namespace {

struct ClassField {
  std::string_view description;
  std::string Profile::* value;
};
constexpr ClassField kClassFields[] = {{"QoS class", &Profile::final_qos_label},
                                       {"priority class label", &Profile::final_priority_class_label},
                                       {"PriorityClass", &Profile::final_priority_class_name}};

// Returns the last of `profiles` that sets `field`, or nullptr.
const CachedProfile* FindLastWriter(std::span<const CachedProfile* const> profiles,
                                    std::string Profile::* field) {
  for (const CachedProfile* profile : std::views::reverse(profiles)) {
    if (!(profile->*field).empty()) return profile;
  }
  return nullptr;
}

}  // namespace

std::string DescribeClassConflicts(std::span<const CachedProfile* const> profiles, CacheReader& reader,
                                   const PriorityClassStore& classes) {
  std::vector<std::string> conflicts;
  for (const auto& [description, field] : kClassFields) {
    const CachedProfile* winner = FindLastWriter(profiles, field);
    for (const CachedProfile* profile : profiles) {
      if ((profile->*field).empty() || profile->*field == winner->*field) continue;
      conflicts.push_back(fmt::format("{} {} of profile {} overrides {} of profile {}", description,
                                      winner->*field, winner->id.GetName(), profile->*field,
                                      profile->id.GetName()));
    }
  }
  // Koordinator prefers the label to the PriorityClass, regardless of the order of the profiles.
  const CachedProfile* by_label = FindLastWriter(profiles, &Profile::final_priority_class_label);
  const CachedProfile* by_name = FindLastWriter(profiles, &Profile::final_priority_class_name);
  if (by_label != nullptr && by_name != nullptr && by_name->final_priority_class_label.empty()) {
    const std::string& label = by_label->final_priority_class_label;
    const std::string& name = by_name->final_priority_class_name;
    const auto priority_class = IsDnsSubdomain(name) ? reader.Find(classes, "", name) : nullptr;
    if (priority_class != nullptr && GetPriorityForValue(priority_class->value) != ParsePriority(label)) {
      conflicts.push_back(
          fmt::format("priority class label {} of profile {} overrides PriorityClass {} of profile {}", label,
                      by_label->id.GetName(), name, by_name->id.GetName()));
    }
  }
  return JoinStrings(conflicts, ", and ");
}

}  // namespace usher::koordinator
