#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/kosmos.h"
#include "json/document.h"
#include "mutators/common/resize_check.h"
#include "mutators/kosmos/plugins.h"

namespace usher::kosmos {
namespace {

constexpr Rule kDefaultsSkipped{
    "sla.defaults-skipped", Severity::kWarn,
    "An SLA's defaultResources are not applied, because a LimitRange, a ResourceQuota or a rule would reject "
    "the pod"};

bool HasNoResources(Value container) {
  return container["resources"][kRequests].empty() && container["resources"][kLimits].empty();
}

// Returns the first SLA by name that selects a Service that selects `pod`, or nullptr.
SlaStore::ObjectPtr FindSla(const SlaStore& slas, const ServiceStore& services,
                            std::string_view namespace_name, Value pod) {
  const auto candidates = slas.ListByIndex(namespace_name);
  if (candidates->empty()) return nullptr;
  const Value labels = GetLabels(pod);
  const auto namespace_services = services.ListByIndex(namespace_name);
  auto first = candidates->end();
  for (const ServiceStore::ObjectPtr& service : *namespace_services) {
    if (!service->MatchesPod(labels)) continue;
    first = std::find_if(candidates->begin(), first,
                         [&](const SlaStore::ObjectPtr& sla) { return sla->MatchesService(*service); });
  }
  return first == candidates->end() ? nullptr : *first;
}

// Applies the defaults of `sla` to its container in `pod`. Returns false if that changes nothing.
bool SetDefaultResources(const Sla& sla, MutableValue pod) {
  const auto containers = pod["spec"][kContainers].GetItems();
  const auto tracked = std::ranges::find(containers, sla.container,
                                         [](Value container) { return container["name"].AsString(); });
  if (tracked == containers.end() || !HasNoResources(*tracked)) return false;
  for (const std::string_view field : {kRequests, kLimits}) {
    for (const Resource resource : kResources) {
      const std::string& quantity = sla.default_quantities[resource];
      if (quantity.empty()) continue;
      (*tracked).EnsureObject("resources").EnsureObject(field).SetMember(GetResourceName(resource), quantity);
    }
  }
  return !HasNoResources(*tracked);
}

void ApplySlaDefaults(const SlaStore& slas, const ServiceStore& services, const ConstraintStores& stores,
                      ReviewContext& review, MutableValue pod) {
  if (std::ranges::none_of(pod["spec"][kContainers].GetItems(), HasNoResources) || HasPodLevelResources(pod))
    return;
  const SlaStore::ObjectPtr sla = FindSla(slas, services, review.GetRequest().namespace_name, pod);
  if (sla == nullptr) return;
  Document copy = Document::Fork(pod);
  if (!SetDefaultResources(*sla, copy.GetMutableRoot())) return;
  const std::string violation = FindResizeViolation(review, stores, copy.GetMutableRoot());
  if (!violation.empty()) {
    return review.Warn(
        kDefaultsSkipped, FieldPath("spec.containers[*].resources"), {},
        fmt::format("the defaultResources of ServiceLevelAgreement {} are not applied: {}; change "
                    "them, or set the resources of container {}",
                    sla->id.GetName(), violation, sla->container));
  }
  review.SetEditSource(sla->id.GetName());
  SetDefaultResources(*sla, pod);
}

}  // namespace

Plugin MakeSlaDefaultsPlugin(PluginContext& context) {
  const auto slas = std::cref(context.Require<SlaStore>());
  const auto services = std::cref(context.Require<ServiceStore>());
  return {
      .name = "sla-defaults",
      .summary = "Applies the defaultResources of a pod's SLA to a container with no requests or limits",
      .rules = {&kDefaultsSkipped},
      .hooks = {MakePodMutationHook(context.GetSettings(), std::bind_front(ApplySlaDefaults, slas, services,
                                                                           ConstraintStores(context)))}};
}

}  // namespace usher::kosmos
