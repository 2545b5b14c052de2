#include "validators/common/translation_warnings.h"

#include <fmt/core.h>

#include "model/common/tiers.h"
#include "model/koordinator/classes.h"
#include "model/koordinator/resources.h"

namespace usher::workloads {

namespace {

struct QuotaMax {
  explicit QuotaMax(Value quota) : max(quota["spec"]["max"]) {}

  ResourceList max;
};

}  // namespace

// Not watched: only a workload with batch or mid resources reads its quota, from the API server.
struct TranslationWarnings::QuotaMaxStore : IndexedStore<QuotaMax> {
  QuotaMaxStore() : IndexedStore({.resource = koordinator::GetQuotaResource(), .is_watched = false}) {}
};

TranslationWarnings::TranslationWarnings(StoreRegistry& stores)
    : bindings_(stores.Require<koordinator::QuotaBindingStore>()), quotas_(stores.Require<QuotaMaxStore>()) {}

void TranslationWarnings::ValidatePod(ReviewContext& review, const WorkloadKind& kind,
                                      const SimulationResult& pod) const {
  const Value object = pod.object.GetRoot();
  ValidateQuota(review, kind, object);
  if (koordinator::GetRawQos(object) != koordinator::Qos::kBe ||
      koordinator::GetRawPriority(object) != koordinator::Priority::kBatch ||
      !pod.review_result.profile_uses.empty() || !review.GetPipeline().IsEnabled("profiles"))
    return;
  for (const std::string_view name : kNativeResources) {
    if (!AnyContainerHasResource(object, name)) continue;
    return review.Warn(
        kTranslateUnmatched, kind.ToWorkloadPath(FieldPath("spec.containers[*].resources")), {},
        fmt::format(
            "no ClusterColocationProfile matches these BE batch pods, so their cpu and memory are not "
            "translated; select them with a profile, or request {} and {}",
            kBatchTier.cpu, kBatchTier.memory));
  }
}

void TranslationWarnings::ValidateQuota(ReviewContext& review, const WorkloadKind& kind, Value pod) const {
  std::vector<std::pair<std::string_view, std::string_view>> replacements;
  for (const Tier* tier : {&kBatchTier, &kMidTier}) {
    for (const std::string_view name : kNativeResources) {
      const std::string_view tier_name = tier->GetResourceName(name);
      if (AnyContainerHasResource(pod, tier_name)) replacements.emplace_back(name, tier_name);
    }
  }
  const std::string_view label = GetLabels(pod)[koordinator::kQuotaNameLabel].AsString();
  if (replacements.empty() || (label.empty() && review.GetSettings().koordinator.quota.bind_by_label_only))
    return;
  const auto index = bindings_.GetSnapshot();
  const auto* binding =
      label.empty() ? index->FindForNamespace(review.GetRequest().namespace_name) : index->Find(label);
  if (binding == nullptr) return;
  const auto quota = review.Find(quotas_, binding->namespace_name, binding->name);
  if (quota == nullptr) return;
  std::vector<std::string_view> unlimited;
  for (const auto& [native_name, tier_name] : replacements) {
    if (quota->max.Has(native_name) && !quota->max.Has(tier_name)) unlimited.push_back(tier_name);
  }
  if (unlimited.empty()) return;
  review.Warn(
      kTranslateElasticQuota, kind.ToWorkloadPath(FieldPath("spec.containers[*].resources")), {},
      fmt::format("the pods request {}, which ElasticQuota {}/{} does not limit as it does native cpu "
                  "or memory; add each to its spec.max",
                  JoinStrings(unlimited, " and "), binding->namespace_name, binding->name));
}

}  // namespace usher::workloads
