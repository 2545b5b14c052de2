#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/spec_hooks.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/resources.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kUncounted{"resource-quota.uncounted", Severity::kWarn,
                          "A ResourceQuota limits a batch or mid resource, which Kubernetes never counts"};

void ValidateHardLimits(ReviewContext& review, Value quota) {
  constexpr std::string_view kTierResources[] = {kBatchCpu, kBatchMemory, kMidCpu, kMidMemory};
  for (const Value limit : quota["spec"]["hard"].GetMembers()) {
    std::string_view resource = limit.GetKey();
    for (const std::string_view prefix : {"requests.", "limits."}) {
      if (limit.GetKey().starts_with(prefix)) resource.remove_prefix(prefix.size());
    }
    if (!std::ranges::contains(kTierResources, resource)) continue;
    review.Warn(kUncounted, FieldPath("spec.hard").Key(limit.GetKey()), limit,
                fmt::format("has no effect, because Kubernetes never counts {}; set spec.max of an "
                            "ElasticQuota, or limit the pod count of that PriorityClass",
                            resource));
  }
}

}  // namespace

Plugin MakeResourceQuotaAdvicePlugin(PluginContext& /*context*/) {
  return {.name = "resource-quota-advice",
          .summary = "Warns when a ResourceQuota limits batch or mid resources",
          .rules = {&kUncounted},
          .hooks = {MakeSpecValidationHook(MakeFailOpenSpecWebhook("resourcequotas"),
                                           GetResourceQuotaResource(), ValidateHardLimits)}};
}

}  // namespace usher::koordinator
