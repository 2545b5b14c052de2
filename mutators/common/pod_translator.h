#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "admission/plugin.h"
#include "mutators/common/downward_api.h"
#include "mutators/common/namespace_constraints.h"

namespace usher {

inline constexpr Rule kLateNative{
    "fix.late-native", Severity::kWarn,
    "A later webhook or policy sets cpu or memory beside the translated resource, and usher discards it"};

// The reasons that a pod cannot be translated.
struct TranslationObstacles {
  // Reports every obstacle in one finding of `rule`, which denies only with --under-namespace-limits=deny.
  void Report(ReviewContext& review, const Rule& rule, std::string_view tier_name) const;

  std::vector<std::string> namespace_limits;                  // Each describes a limit and its fix.
  std::vector<std::pair<FieldPath, Value>> huge_page_limits;  // These require native cpu or memory.
};

// Translates the cpu and memory of one pod to the resources of a tier. This class keeps LimitRange defaults
// and the downward API consistent with the translation, and a subclass converts the quantities.
class PodTranslator {
 public:
  // `phase` is kMutate, or kMutateLate for a translated pod that other webhooks may have changed since.
  PodTranslator(ReviewContext& review, const ConstraintStores& stores, const Tier& tier, Phase phase,
                MutableValue pod)
      : review_(review),
        constraints_(stores, review),
        tier_(tier),
        is_late_(phase == Phase::kMutateLate),
        pod_(pod) {}
  virtual ~PodTranslator() = default;

  // Translates every container, marks the pod for the late hook and returns true. If there is an obstacle,
  // reports it, removes the mark and returns false.
  bool TranslateContainers();

 protected:
  ReviewContext& GetReview() const { return review_; }
  const NamespaceConstraints& GetConstraints() const { return constraints_; }
  const Tier& GetTier() const { return tier_; }

  // Returns whether `resources` has `native_name` only as zeros that suppress a LimitRange default.
  bool HasOnlySuppressingZeros(Value resources, std::string_view native_name) const {
    return constraints_.HasDefault(native_name) && !HasNonZeroResource(resources, native_name);
  }
  // Sets the tier's resource for `native_name` in `list` to `quantity`, converted to millicores for cpu.
  void SetTierQuantity(MutableValue list, std::string_view native_name, const Quantity& quantity) const;

 private:
  // `obstacles` is not empty.
  virtual void ReportObstacles(const TranslationObstacles& obstacles) = 0;
  // Translates `native_name`, which may be absent, in the `resources` of the container at `index`.
  virtual void TranslateResource(MutableValue resources, ContainerIndex index,
                                 std::string_view native_name) = 0;
  // Returns whether a submitted native quantity overwrites the tier's resource. If not, both are kept.
  virtual bool OverwritesTierResource() const = 0;

  TranslationObstacles FindObstacles();
  bool IsAppliedDefault(Value container, std::string_view field_name, std::string_view native_name);
  // Returns whether `container` keeps `native_name` beside the tier's resource.
  bool KeepsNative(Value container, std::string_view native_name);
  // Returns whether a non-zero native quantity is discarded in favour of the tier's resource.
  bool IsSuperseded(Value container, std::string_view field_name, std::string_view native_name);
  void DiscardSuperseded(MutableValue container, ContainerIndex index, std::string_view native_name);
  // Returns the quantity that `reference` must read after the translation, or zero to keep the reference.
  Quantity ResolveReference(const ResourceReference& reference);

  ReviewContext& review_;
  const NamespaceConstraints constraints_;
  const Tier& tier_;
  const bool is_late_;
  const MutableValue pod_;
  std::optional<AppliedDefaults> applied_defaults_;  // Parsed on first use.
  std::set<std::string> kept_keys_;                  // The entries of the annotation usher.internal/kept.
};

}  // namespace usher
