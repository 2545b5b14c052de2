#pragma once

#include <optional>
#include <string>
#include <vector>

#include "json/document.h"
#include "model/apimachinery/merge_schema.h"
#include "model/apimachinery/selector.h"

namespace usher::koordinator {

inline constexpr Rule kProfileSelector{
    "profile.selector", Severity::kDeny,
    "A profile has an invalid selector; a stored profile then matches nothing, with a warning"};
inline constexpr Rule kProfileProbability{
    "profile.probability", Severity::kDeny,
    "A profile's `probability` is neither an integer nor a percentage; warns outside 0 to 100"};
inline constexpr Rule kProfilePatch{
    "profile.patch", Severity::kDeny,
    "A profile's `patch` cannot be applied; warns if it may get pods rejected"};

inline constexpr Rule kProfileConflict{
    "profile.conflict", Severity::kWarn,
    "Two profiles set different QoS or priority classes on a pod, or have selectors that allow it"};

inline constexpr std::string_view kSkipTranslationAnnotation = "config.koordinator.sh/skip-update-resources";

// A parsed ClusterColocationProfile. Errors are stored, so that an invalid profile affects only the pods that
// it matches. The constructor throws only for a type that the CRD would reject.
struct Profile {
  struct LabelWrite {
    std::string key;
    std::optional<std::string> value;  // nullopt if the value depends on the pod, or the label is removed.
  };

  explicit Profile(Value object);

  bool HasInvalidSelector() const { return !selector || !namespace_selector; }
  // Returns whether the profile may set, change or remove the label `key`.
  bool MayWriteLabel(std::string_view key) const;
  // Returns whether the profile may change or remove one of `pod_labels`. Allocates nothing.
  bool MayChangeLabels(Value pod_labels) const;

  int64_t generation;
  Result<Selector> selector;
  Result<Selector> namespace_selector;
  Result<int64_t> probability_percent;  // The percentage of matching pods that it is applied to.
  bool skips_translation;

  Labels labels;
  Labels annotations;
  Labels label_mapping;  // Source key to target key.
  Labels annotation_mapping;
  Labels label_suffixes;
  std::string scheduler_name;
  std::string qos_class;
  std::string priority_class;
  std::optional<int64_t> priority;
  Document patch;            // JSON null if the profile has no patch.
  Status patch_type_status;  // The result of ValidatePatchTypes for a pod.

  // Derived from the fields above, including `patch`.
  std::vector<LabelWrite> label_writes;  // In the order applied.
  bool may_remove_any_label = false;     // The patch replaces or prunes the label map.
  // The values that every pod has after the profile is applied; "" if the profile does not determine one.
  std::string final_qos_label;
  std::string final_priority_class_label;
  std::string final_priority_class_name;
};

// Returns an error that lists each value in `patch` whose type does not match `schema`.
Status ValidatePatchTypes(const MergeField& schema, Value patch);

}  // namespace usher::koordinator
