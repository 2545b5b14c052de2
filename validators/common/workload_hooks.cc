#include "validators/common/workload_hooks.h"

#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "model/apimachinery/metadata.h"
#include "model/kubernetes/pod.h"

namespace usher::workloads {
namespace {

// Returns a CEL expression that is true if an update changes `field`.
std::string MakeChangedExpression(std::string_view field) {
  return fmt::format(
      "(has(object.{0}) ? !has(oldObject.{0}) || object.{0} != oldObject.{0} : has(oldObject.{0}))", field);
}

// Repeats the webhook's matchConditions for API servers that do not support them.
bool ShouldValidateWorkload(const WorkloadKind& kind, Value workload, Value old_workload) {
  if (FindControllerReference(workload)) return false;
  if (!old_workload) return true;
  return !IsBeingDeleted(workload) &&
         (kind.GetTemplate(workload) != kind.GetTemplate(old_workload) ||
          !std::ranges::equal(GetWorkloadLabels(workload), GetWorkloadLabels(old_workload), {},
                              &WorkloadLabels::labels, &WorkloadLabels::labels));
}

}  // namespace

std::vector<Hook> MakeWorkloadWarningHooks(const Settings& settings, const WorkloadValidator& validate) {
  Webhook webhook = MakePodWebhook(settings);
  webhook.name = "workloads";
  // The API server evaluates these conditions, so scaling and similar updates cost no webhook call.
  webhook.conditions = {
      {"made-by-no-controller",
       "!has(object.metadata.ownerReferences) || "
       "!object.metadata.ownerReferences.exists(owner, has(owner.controller) && owner.controller)"},
      {"changes-template-or-labels",
       fmt::format(
           "request.operation != 'UPDATE' || (!has(object.metadata.deletionTimestamp) && ({} || {} || {}))",
           MakeChangedExpression("spec.template"), MakeChangedExpression("spec.jobTemplate"),
           MakeChangedExpression("metadata.labels"))}};
  std::vector<Hook> hooks;
  for (const WorkloadKind& kind : WorkloadKind::ListKinds()) {
    hooks.push_back({.phase = Phase::kValidate,
                     .webhook = webhook,
                     .rule = ResourceRule::FromResource(kind.resource, kCreate | kUpdate),
                     .validate = [validate, &kind](ReviewContext& review, Value workload) {
                       if (!ShouldValidateWorkload(kind, workload, review.GetRequest().old_object)) return;
                       review.RunWithMaxSeverity(Severity::kWarn, [&] { validate(review, kind, workload); });
                     }});
  }
  return hooks;
}

std::array<WorkloadLabels, 2> GetWorkloadLabels(Value workload) {
  return {{{"spec.jobTemplate.metadata.labels", GetLabels(workload["spec"]["jobTemplate"])},
           {"metadata.labels", GetLabels(workload)}}};
}

}  // namespace usher::workloads
