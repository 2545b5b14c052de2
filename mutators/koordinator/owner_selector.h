#pragma once

#include <optional>
#include <span>

#include "admission/review_context.h"
#include "cache/kinds/pod_controllers.h"
#include "cache/kinds/profiles.h"

namespace usher::koordinator {

inline constexpr Rule kProfileOwnerSelector{
    "profile.owner-selector", Severity::kDeny,
    "A profile changes a pod's labels so that the selector of the pod's controller no longer matches"};

// Detects that profiles take a pod out of its controller's selector. The controller would release the pod and
// create another, indefinitely.
class OwnerSelectorCheck {
 public:
  // Records the controller and the labels of `pod` before the matching `profiles` are applied. Allocates
  // nothing unless `pod` has a controller, and is simulated or has a label that `profiles` may change.
  OwnerSelectorCheck(ReviewContext& review, Value pod, std::span<const CachedProfile* const> profiles);

  // Reports each label of the selector that `applied_profiles` made mismatch. Reads the controller only if an
  // existing label was changed or removed.
  void ValidateLabels(const PodControllerLister& controllers,
                      std::span<const CachedProfile* const> applied_profiles) const;

 private:
  void ReportMismatch(const std::string& key, Severity severity,
                      std::span<const CachedProfile* const> applied_profiles) const;

  ReviewContext& review_;
  Value pod_;
  std::optional<Labels> old_labels_;  // nullopt if the check is not required.
  // Views rather than a Value, because a patch may edit the ownerReference.
  std::string_view owner_api_version_;
  std::string_view owner_kind_;
  std::string_view owner_name_;
};

}  // namespace usher::koordinator
