#pragma once

#include "admission/simulator/admission_simulator.h"
#include "cache/kinds/quotas.h"

namespace usher::workloads {

inline constexpr Rule kTranslateUnmatched{
    "translate.unmatched", Severity::kWarn,
    "A workload's pods are BE with batch priority and native resources, but no profile matches them"};
inline constexpr Rule kTranslateElasticQuota{
    "translate.elastic-quota", Severity::kWarn,
    "The ElasticQuota of a workload's pods limits cpu or memory, but not the resources that replace them"};

// Warns about a workload whose pods are not translated as intended, or bypass their ElasticQuota if they are.
class TranslationWarnings {
 public:
  explicit TranslationWarnings(StoreRegistry& stores);

  // `pod` is the simulated pod of a workload of `kind`.
  void ValidatePod(ReviewContext& review, const WorkloadKind& kind, const SimulationResult& pod) const;

 private:
  struct QuotaMaxStore;

  void ValidateQuota(ReviewContext& review, const WorkloadKind& kind, Value pod) const;

  const koordinator::QuotaBindingStore& bindings_;
  const QuotaMaxStore& quotas_;
};

}  // namespace usher::workloads
