#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "cache/kinds/profile_conflicts.h"
#include "model/katalyst/node_set.h"
#include "validators/koordinator/profiles/checks.h"

namespace usher::koordinator::profiles {
namespace {

// A set of label maps. The intersection does not depend on the kind that has the labels.
using LabelSpace = katalyst::NodeSet;

bool CanBeApplied(const Profile& profile) {
  return !profile.HasInvalidSelector() && profile.probability_percent.value_or(0) > 0;
}

bool HasCommonKey(const LabelSpace& first, const LabelSpace& second) {
  return std::ranges::any_of(first.GetConstraints(), [&](const auto& constraint) {
    return second.GetConstraints().contains(constraint.first);
  });
}

struct ProfileScope {
  explicit ProfileScope(const Profile& profile)
      : pods(*profile.selector), namespaces(*profile.namespace_selector) {}

  bool IsUnrestricted() const { return pods.HasAllNodes() && namespaces.HasAllNodes(); }

  // Selectors on unrelated keys always admit some common pod, so they count as disjoint. If such a pod is
  // created, it gets the warning itself.
  bool Overlaps(const ProfileScope& other) const {
    const bool is_related = IsUnrestricted() || other.IsUnrestricted() || HasCommonKey(pods, other.pods) ||
                            HasCommonKey(namespaces, other.namespaces);
    return is_related && pods.FindCommonLabels(other.pods) && namespaces.FindCommonLabels(other.namespaces);
  }

  LabelSpace pods;
  LabelSpace namespaces;
};

// Returns nullopt if a field of `profile` has a type that the CRD rejects, which only a file can contain.
std::optional<CachedProfile> ParseProfile(Value profile) {
  try {
    return CachedProfile(profile);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace

void ValidateClassConflicts(ReviewContext& review, Value profile, const ProfileStore& stored_profiles,
                            const PriorityClassStore& priority_classes) {
  // This webhook fails closed, and a missing warning is better than a rejection.
  if (stored_profiles.GetSyncState() == Store::SyncState::kPending) return;
  const std::optional<CachedProfile> reviewed = ParseProfile(profile);
  if (!reviewed || !CanBeApplied(*reviewed)) return;
  const ProfileScope scope(*reviewed);
  const std::shared_ptr<const ProfileSet> snapshot = stored_profiles.GetSnapshot();
  for (const auto& other : snapshot->GetProfiles()) {
    if (other->id.GetName() == reviewed->id.GetName() || !CanBeApplied(*other)) continue;
    if (!scope.Overlaps(ProfileScope(*other))) continue;
    std::array<const CachedProfile*, 2> pair = {&*reviewed, other.get()};
    if (other->id.GetName() < reviewed->id.GetName()) std::swap(pair[0], pair[1]);
    const std::string conflicts = DescribeClassConflicts(pair, review, priority_classes);
    if (conflicts.empty()) continue;
    review.Warn(
        kProfileConflict, FieldPath("spec"), {},
        fmt::format(
            "a pod can also match profile {}, and then {}; make the selectors of the profiles disjoint",
            other->id.GetName(), conflicts));
  }
}

}  // namespace usher::koordinator::profiles
