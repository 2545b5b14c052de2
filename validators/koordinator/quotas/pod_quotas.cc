#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/quotas.h"
#include "json/json_writer.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kPodLeaf{"quota.pod-leaf", Severity::kDeny, "A pod's ElasticQuota is a parent"};
constexpr Rule kPodPreemptible{
    "quota.pod-preemptible", Severity::kDeny,
    "An update changes a pod's label `quota.scheduling.koordinator.sh/preemptible`"};
constexpr std::string_view kPreemptibleLabel = "quota.scheduling.koordinator.sh/preemptible";

void ValidatePodQuota(ReviewContext& review, Value pod, const QuotaBindingStore& bindings) {
  const std::string_view quota_name = GetLabels(pod)[kQuotaNameLabel].AsString();
  if (const Value old_pod = review.GetRequest().old_object) {
    const std::string_view old_value = GetLabels(old_pod)[kPreemptibleLabel].AsString();
    if (const Value label = GetLabels(pod)[kPreemptibleLabel]; label.AsString() != old_value) {
      review.Deny(kPodPreemptible, FieldPath::ForLabel(kPreemptibleLabel), label,
                  "field is immutable; must remain " + QuoteString(old_value));
    }
    // Running pods must remain updatable after their quota becomes a parent.
    if (quota_name == GetLabels(old_pod)[kQuotaNameLabel].AsString()) return;
  }
  const QuotaSettings& settings = review.GetSettings().koordinator.quota;
  if (settings.allow_pods_in_parents || (settings.bind_by_label_only && quota_name.empty())) return;
  const std::shared_ptr<const QuotaBindingIndex> index = bindings.GetSnapshot();
  const QuotaBinding* quota = quota_name.empty() ? index->FindForNamespace(review.GetRequest().namespace_name)
                                                 : index->Find(quota_name);
  if (quota == nullptr || !quota->is_parent || quota->name == kDefaultQuota) return;
  review.Deny(kPodLeaf, FieldPath::ForLabel(kQuotaNameLabel), quota->name,
              std::string(quota_name.empty() ? "the quota of the pod's namespace " : "") +
                  "is a parent quota, which cannot have pods; set this label to a leaf quota");
}

}  // namespace

Plugin MakePodQuotasPlugin(PluginContext& context) {
  const auto validate = [&bindings = context.Require<QuotaBindingStore>()](ReviewContext& review, Value pod) {
    ValidatePodQuota(review, pod, bindings);
  };
  return {.name = "pod-quotas",
          .summary = "Validates a pod's ElasticQuota, and that its `preemptible` label is immutable",
          .rules = {&kPodLeaf, &kPodPreemptible},
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate | kUpdate, validate)}};
}

}  // namespace usher::koordinator
