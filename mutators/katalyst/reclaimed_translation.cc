#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/late_hook.h"
#include "admission/hooks/pod_hooks.h"
#include "model/katalyst/names.h"
#include "model/koordinator/translated_mark.h"
#include "mutators/common/pod_translator.h"
#include "mutators/katalyst/plugins.h"

namespace usher::katalyst {
namespace {

constexpr Rule kTranslatedUnequal{
    "katalyst-qos.translated-unequal", Severity::kWarn,
    "An unequal or incomplete request and limit are translated to a single reclaimed quantity"};
constexpr Rule kUntranslated{
    "katalyst-qos.untranslated", Severity::kDeny,
    "A pod is not translated, because of a ResourceQuota, a LimitRange, or huge pages that need native cpu "
    "or memory. Denies only with `--under-namespace-limits deny`"};

class ReclaimedTranslator final : public PodTranslator {
 public:
  using PodTranslator::PodTranslator;

 private:
  void ReportObstacles(const TranslationObstacles& obstacles) override {
    obstacles.Report(GetReview(), kUntranslated, GetTier().name);
  }

  // The API server requires an extended resource to have an integer limit and an equal request.
  void TranslateResource(MutableValue resources, ContainerIndex index,
                         std::string_view native_name) override {
    const std::string_view reclaimed_name = GetTier().GetResourceName(native_name);
    const Value request = resources[kRequests][native_name];
    const Value limit = resources[kLimits][native_name];
    const Value source = limit ? limit : request;
    std::optional<Quantity> quantity = source ? Quantity::FromJson(source) : std::nullopt;
    if (!quantity || HasResource(resources, reclaimed_name) ||
        HasOnlySuppressingZeros(resources, native_name))
      return;
    if (!request || !limit || Quantity::FromJsonOrZero(request) != quantity) {
      GetReview().Warn(
          kTranslatedUnequal, index.GetPath(limit ? kLimits : kRequests, native_name), source,
          fmt::format("becomes both the request and the limit of {}; give {} an equal request and limit",
                      reclaimed_name, native_name));
    }
    if (native_name == kMemory && !quantity->IsInteger())
      quantity = Quantity(quantity->ToUnits(), quantity->GetFormat());
    for (const std::string_view field_name : {kRequests, kLimits}) {
      const MutableValue list = resources.EnsureObject(field_name);
      SetTierQuantity(list, native_name, *quantity);
      GetConstraints().ClearResource(list, native_name);
    }
  }

  bool OverwritesTierResource() const override { return false; }
};

bool IsReclaimedPod(Value pod, const KatalystSettings& settings) {
  return GetAnnotations(pod)[kQosLevelAnnotation].AsString() == kReclaimedCores &&
         std::ranges::contains(settings.schedulers, pod["spec"]["schedulerName"].AsString()) &&
         !HasPodLevelResources(pod);
}

void TranslatePod(const ConstraintStores& stores, Phase phase, ReviewContext& review, MutableValue pod) {
  if (!IsReclaimedPod(pod, review.GetSettings().katalyst)) return;
  const Value tier = koordinator::GetTranslatedTier(pod);
  if (tier && tier.AsString() != kReclaimedTier.name) return;
  if (phase == Phase::kMutate) koordinator::UnmarkTranslated(pod);
  ReclaimedTranslator(review, stores, kReclaimedTier, phase, pod).TranslateContainers();
}

}  // namespace

Plugin MakeReclaimedTranslationPlugin(PluginContext& context) {
  const ConstraintStores stores(context);
  const Settings& settings = context.GetSettings();
  return {.name = "reclaimed-translation",
          .summary = "Translates the cpu and memory of reclaimed_cores pods to reclaimed resources",
          .opt_in = true,
          .rules = {&kTranslatedUnequal, &kUntranslated, &kLateNative},
          .hooks = {MakePodMutationHook(settings, std::bind_front(TranslatePod, stores, Phase::kMutate)),
                    koordinator::MakeLatePodMutationHook(
                        settings, std::bind_front(TranslatePod, stores, Phase::kMutateLate))}};
}

}  // namespace usher::katalyst
