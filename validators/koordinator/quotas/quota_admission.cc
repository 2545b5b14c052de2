#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "admission/quota_charge.h"
#include "base/timestamp.h"
#include "cache/kinds/quotas.h"
#include "model/koordinator/replace_resources.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kQuotaAdmitTarget{
    "quota.admit-target", Severity::kDeny,
    "A pod's ElasticQuota does not exist, is not unique, or has a malformed `admission` or `child-request`"};

// Returns whether `pod` has terminated, or the grace period after its deletionTimestamp has ended at `now`.
bool HasReleasedResources(Value pod, std::chrono::system_clock::time_point now) {
  const std::string_view phase = pod["status"]["phase"].AsString();
  if (phase == "Succeeded" || phase == "Failed") return true;
  const auto grace_seconds = pod["metadata"]["deletionGracePeriodSeconds"].AsInteger();
  if (!grace_seconds) return false;
  const auto deletion_time = ParseTimestamp(pod["metadata"]["deletionTimestamp"].AsString());
  if (!deletion_time) return false;
  const auto elapsed = std::chrono::floor<std::chrono::microseconds>(now) - *deletion_time;
  return std::chrono::ceil<std::chrono::seconds>(elapsed).count() > *grace_seconds;
}

struct QuotaAdmissionValidator {
  void operator()(ReviewContext& review, Value pod) const {
    if (!IsChargeable(review, pod)) return;
    const std::string_view label = GetLabels(pod)[kQuotaNameLabel].AsString();
    const std::string name = GetQuotaName(review, pod);
    if (name.empty() || name == kDefaultQuota || name == kSystemQuota || name == kRootQuota) return;
    if (const Value old_pod = review.GetRequest().old_object;
        old_pod && GetQuotaName(review, old_pod) == name)
      return;
    // koord-manager charges the same annotation, so both together would charge each pod twice.
    if (review.IsYielded(handover::MutationScope::kKoordinatorPods)) return;

    const auto deny = [&](std::string message) {
      review.Deny(kQuotaAdmitTarget, FieldPath::ForLabel(kQuotaNameLabel), name, std::move(message));
    };
    const auto candidates = review.ListByName(quotas, name);
    if (candidates == nullptr || (candidates->empty() && label.empty())) return;
    if (candidates->empty())
      return deny("no ElasticQuota has this name; create it, or name an existing quota");
    const QuotaUsageStore::ObjectPtr& quota = candidates->front();
    if (candidates->size() > 1) {
      return deny(fmt::format("is the name of both {} and {}; delete one of these ElasticQuotas",
                              quota->id.GetKey(), candidates->back()->id.GetKey()));
    }
    ResourceList requests = ComputeRequests(review, pod, *quota);
    if (requests.empty()) return;
    if (!quota->malformed_annotation.empty()) {
      return deny(
          fmt::format(R"(the annotation {} of {} must be a JSON map of quantities, such as {{"cpu":"4"}})",
                      quota->malformed_annotation, quota->id.GetKey()));
    }
    const RuleMode mode = review.GetRuleMode(kQuotaAdmit);
    const Severity severity = mode == RuleMode::kEnforce && !IsMirrorPodWrite(review.GetRequest())
                                  ? Severity::kDeny
                                  : Severity::kWarn;
    QuotaCharge charge{quota, std::move(requests), severity, review.GetRequest().dry_run};
    charge.ValidateLimits(*quota, quota->usage, review);
    if (mode != RuleMode::kOff && !review.GetSettings().audit)
      review.GetQuotaCharge() = std::make_shared<const QuotaCharge>(std::move(charge));
  }

  static bool IsChargeable(const ReviewContext& review, Value pod) {
    const Request& request = review.GetRequest();
    if (request.operation == kUpdate &&
        !(review.GetSettings().koordinator.quota.charge_updates && request.old_object))
      return false;
    // `usher scan` simulates the creation of stored pods, which the usage already includes.
    if (review.GetInputs().is_simulated && pod["metadata"]["uid"]) return false;
    return !HasReleasedResources(pod, review.GetTime());
  }

  // Returns the name of the quota of `pod`, or "" if it has none.
  std::string GetQuotaName(const ReviewContext& review, Value pod) const {
    const std::string_view label = GetLabels(pod)[kQuotaNameLabel].AsString();
    if (!label.empty() || review.GetSettings().koordinator.quota.bind_by_label_only)
      return std::string(label);
    const std::shared_ptr<const QuotaBindingIndex> index = bindings.GetSnapshot();
    const QuotaBinding* binding = index->FindForNamespace(review.GetRequest().namespace_name);
    return binding == nullptr ? "" : binding->name;
  }

  static ResourceList ComputeRequests(const ReviewContext& review, Value pod, const QuotaUsage& quota) {
    if (review.GetSettings().koordinator.quota.replace_resources &&
        GetAnnotations(pod)[kReplaceResourcesAnnotation])
      return ComputeQuotaRequests(ReplaceRequestedResources(pod).GetRoot(), quota);
    return ComputeQuotaRequests(pod, quota);
  }

  const QuotaBindingStore& bindings;
  const QuotaUsageStore& quotas;
};

}  // namespace

Plugin MakeQuotaAdmissionPlugin(PluginContext& context) {
  const QuotaAdmissionValidator validator{context.Require<QuotaBindingStore>(),
                                          context.Require<QuotaUsageStore>()};
  const ApiResource resource = GetQuotaResource();
  return {.name = kQuotaAdmissionPluginName,
          .summary = "Charges each new pod to its ElasticQuota, and denies a pod that exceeds the quota",
          .opt_in = true,
          .rules = {&kQuotaAdmit, &kQuotaAdmitTarget},
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate | kUpdate, validator)},
          .policy_rules = {{resource.group, resource.plural, {"get", "patch"}}},
          .side_effect_webhook = kPodWebhookName};
}

}  // namespace usher::koordinator
