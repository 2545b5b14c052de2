#include <utility>

#include <fmt/core.h>

#include "admission/hooks/late_hook.h"
#include "admission/hooks/pod_hooks.h"
#include "model/koordinator/classes.h"
#include "model/koordinator/names.h"
#include "model/koordinator/translated_mark.h"
#include "mutators/common/pod_translator.h"
#include "mutators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kUnderLimits{"translate.quota", Severity::kDeny,
                            "A pod is not translated, because that would bypass or violate a ResourceQuota "
                            "or a LimitRange. Denies only with `--under-namespace-limits deny`"};
constexpr Rule kHugePages{"translate.hugepages", Severity::kDeny,
                          "Translation would leave a container that has huge pages without cpu or memory"};
constexpr Rule kPodLevel{"translate.pod-level", Severity::kWarn,
                         "A batch or mid pod has pod-level resources, which are not translated"};
constexpr Rule kMidLimit{"translate.mid", Severity::kWarn,
                         "A limit is translated to a mid resource, which koordlet does not enforce"};
constexpr Rule kRequestAboveLimit{
    "translate.conflict", Severity::kDeny,
    "A container has native and batch or mid quantities, whose translation gives a request above the limit"};

class Translator final : public PodTranslator {
 public:
  using PodTranslator::PodTranslator;

 private:
  // Huge pages deny only a pod that would otherwise be translated.
  void ReportObstacles(const TranslationObstacles& obstacles) override {
    if (!obstacles.namespace_limits.empty())
      return obstacles.Report(GetReview(), kUnderLimits, GetTier().name);
    for (const auto& [path, limit] : obstacles.huge_page_limits) {
      GetReview().Deny(kHugePages, path, limit,
                       fmt::format("huge pages need native cpu or memory, which translation to {} resources "
                                   "removes; remove the huge pages, or use another priority class",
                                   GetTier().name));
    }
  }

  void TranslateResource(MutableValue resources, ContainerIndex index,
                         std::string_view native_name) override {
    const std::string_view tier_name = GetTier().GetResourceName(native_name);
    const bool had_tier_resource = HasResource(resources, tier_name);
    const bool merges_quantities = had_tier_resource && HasNonZeroResource(resources, native_name);
    const bool translates_zero = !had_tier_resource && !HasOnlySuppressingZeros(resources, native_name);
    for (const std::string_view field_name : {kRequests, kLimits}) {
      const MutableValue list = resources[field_name];
      const Value value = list[native_name];
      const std::optional<Quantity> quantity = value ? Quantity::FromJson(value) : std::nullopt;
      if (!quantity) continue;
      if (translates_zero || !quantity->IsZero()) {
        SetTierQuantity(list, native_name, *quantity);
        if (&GetTier() == &kMidTier && field_name == kLimits && !std::exchange(has_mid_warning_, true)) {
          GetReview().Warn(kMidLimit, index.GetPath(kLimits, native_name), value,
                           "koordlet does not enforce mid limits, so the pod runs unlimited, as BestEffort");
        }
      }
      GetConstraints().ClearResource(list, native_name);
    }
    DefaultRequestToLimit(resources, tier_name);
    if (merges_quantities) ValidateMergedQuantities(resources, index, native_name);
  }

  bool OverwritesTierResource() const override { return true; }

  void ValidateMergedQuantities(Value resources, ContainerIndex index, std::string_view native_name) const {
    const std::string_view tier_name = GetTier().GetResourceName(native_name);
    const Value request = resources[kRequests][tier_name];
    const Value limit = resources[kLimits][tier_name];
    if (!limit || Quantity::FromJsonOrZero(request) <= Quantity::FromJsonOrZero(limit)) return;
    GetReview().Deny(
        kRequestAboveLimit, index.GetPath(kRequests, tier_name), request,
        fmt::format("exceeds the limit of {} after {} is translated; set either {} or {}",
                    Quantity::FromJsonOrZero(limit).ToString(), native_name, native_name, tier_name));
  }

  bool has_mid_warning_ = false;
};

void TranslatePod(const ConstraintStores& stores, ReviewContext& review, MutableValue pod) {
  UnmarkTranslated(pod);
  if (!review.GetProfileMatch().any || review.GetProfileMatch().skips_translation) return;
  const Priority priority = GetEffectivePriority(pod);
  if (priority != Priority::kBatch && priority != Priority::kMid) return;
  const Tier& tier = priority == Priority::kBatch ? kBatchTier : kMidTier;
  if (!Translator(review, stores, tier, Phase::kMutate, pod).TranslateContainers()) return;
  const Value pod_level = pod["spec"]["resources"];
  if (HasResource(pod_level, kCpu) || HasResource(pod_level, kMemory)) {
    review.Warn(kPodLevel, FieldPath("spec.resources"), {},
                fmt::format("is not translated, so this {} pod is also charged for cpu and memory and is not "
                            "BestEffort; set resources only on its containers",
                            tier.name));
  }
}

// Translates the containers, quantities and references that other webhooks added to a translated pod.
void TranslateInjected(const ConstraintStores& stores, ReviewContext& review, MutableValue pod) {
  const std::string_view tier_name = GetTranslatedTier(pod).AsString();
  // A batch pod without the BE label has only zero quantities. Other batch quantities would get it denied.
  const bool is_batch = tier_name == kBatchTier.name && GetRawQos(pod) == Qos::kBe;
  if (!is_batch && tier_name != kMidTier.name) return;
  Translator(review, stores, is_batch ? kBatchTier : kMidTier, Phase::kMutateLate, pod).TranslateContainers();
}

}  // namespace

Plugin MakeTranslationPlugin(PluginContext& context) {
  const ConstraintStores stores(context);
  const Settings& settings = context.GetSettings();
  return {.name = kTranslationPluginName,
          .summary = "Translates cpu and memory to batch or mid resources in pods that a profile matches",
          .mutation_scope = handover::MutationScope::kKoordinatorPods,
          .rules = {&kUnderLimits, &kHugePages, &kPodLevel, &kMidLimit, &kRequestAboveLimit, &kLateNative},
          .hooks = {MakePodMutationHook(settings, std::bind_front(TranslatePod, stores)),
                    MakeLatePodMutationHook(settings, std::bind_front(TranslateInjected, stores))}};
}

}  // namespace usher::koordinator
