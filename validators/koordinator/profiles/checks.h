#pragma once

#include "admission/review_context.h"
#include "cache/kinds/core.h"
#include "cache/kinds/profiles.h"

namespace usher::koordinator::profiles {

inline constexpr Rule kMetadata{"profile.metadata", Severity::kDeny,
                                "A profile sets a label or annotation that is invalid in pod metadata"};
inline constexpr Rule kValues{"profile.values", Severity::kDeny,
                              "A profile injects a label or annotation that violates a rule for pods"};
inline constexpr Rule kClasses{"profile.classes", Severity::kWarn,
                               "A profile's PriorityClass is missing, or is incompatible with its QoS class"};
inline constexpr Rule kBroad{"profile.broad", Severity::kWarn,
                             "A profile has no selector, so it matches every pod"};
inline constexpr Rule kMapping{"profile.mapping", Severity::kWarn,
                               "Two keys of a mapping share a target, or a target is also a source"};

// Adds to `findings` the syntax errors in the labels and annotations that a profile's `spec` writes.
void ValidateMetadata(Value spec, Findings& findings);
// Adds to `findings` every error that merging `patch` into some pod would produce.
void ValidatePatch(Value patch, Findings& findings);
// Reports the violations that a pod would have because of the values and classes that `profile` injects.
void ValidateInjectedValues(ReviewContext& review, Value profile, const PriorityClassStore& priority_classes);

// Warns of each of `stored_profiles` that can match the same pod as `profile`, and sets another class.
void ValidateClassConflicts(ReviewContext& review, Value profile, const ProfileStore& stored_profiles,
                            const PriorityClassStore& priority_classes);

}  // namespace usher::koordinator::profiles
