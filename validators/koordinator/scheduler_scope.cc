#include "validators/koordinator/scheduler_scope.h"

#include <algorithm>

#include "model/koordinator/pod_labels.h"
#include "model/kubernetes/pod.h"

namespace usher::koordinator {

bool UsesKoordScheduler(Value pod, const Settings& settings) {
  const Value label = GetLabels(pod)[kSchedulerNameLabel];
  const std::string_view scheduler = (label.Exists() ? label : pod["spec"]["schedulerName"]).AsString();
  return std::ranges::contains(settings.koordinator.schedulers, scheduler);
}

Severity GetSchedulingSeverity(Value pod, const Settings& settings) {
  const bool is_unbound = pod["spec"]["nodeName"].AsString().empty();
  return is_unbound && UsesKoordScheduler(pod, settings) ? Severity::kDeny : Severity::kWarn;
}

}  // namespace usher::koordinator
