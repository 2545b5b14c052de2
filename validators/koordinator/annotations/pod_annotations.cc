#include "admission/hooks/pod_hooks.h"
#include "model/koordinator/classes.h"
#include "model/koordinator/names.h"
#include "model/koordinator/replace_resources.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/annotations/checks.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/scheduler_scope.h"

namespace usher::koordinator {
namespace annotations {
namespace {

struct MetadataKey {
  std::string_view name;
  Value SchedulingMetadata::* field;
};

constexpr MetadataKey kLabelKeys[] = {
    {kQosLabel, &SchedulingMetadata::qos},
    {kPriorityClassLabel, &SchedulingMetadata::priority_class},
    {kPriorityLabel, &SchedulingMetadata::priority},
    {"pod-group.scheduling.sigs.k8s.io", &SchedulingMetadata::pod_group},
    {"pod-group.scheduling.sigs.k8s.io/name", &SchedulingMetadata::gang_name_label},
    {"pod-group.scheduling.sigs.k8s.io/min-available", &SchedulingMetadata::gang_min_label},
    {"scheduling.koordinator.sh/operating-mode", &SchedulingMetadata::operating_mode},
    {"scheduling.koordinator.sh/reservation-order", &SchedulingMetadata::reservation_order},
};

constexpr MetadataKey kAnnotationKeys[] = {
    {kResourceSpecAnnotation, &SchedulingMetadata::resource_spec},
    {"scheduling.koordinator.sh/numa-topology-spec", &SchedulingMetadata::numa_spec},
    {"scheduling.koordinator.sh/eviction-cost", &SchedulingMetadata::eviction_cost},
    {kGangNameAnnotation, &SchedulingMetadata::gang_name},
    {kGangMinAnnotation, &SchedulingMetadata::gang_min},
    {"gang.scheduling.koordinator.sh/groups", &SchedulingMetadata::gang_groups},
    {"gang.scheduling.koordinator.sh/total-number", &SchedulingMetadata::gang_total},
    {"gang.scheduling.koordinator.sh/mode", &SchedulingMetadata::gang_mode},
    {"gang.scheduling.koordinator.sh/match-policy", &SchedulingMetadata::gang_match},
    {"pod-group.scheduling.sigs.k8s.io/match-policy", &SchedulingMetadata::gang_match_alias},
    {"gang.scheduling.koordinator.sh/waiting-time", &SchedulingMetadata::gang_wait},
    {"scheduling.koordinator.sh/device-allocate-hint", &SchedulingMetadata::device_hint},
    {"scheduling.koordinator.sh/device-joint-allocate", &SchedulingMetadata::device_joint},
    {"scheduling.koordinator.sh/gpu-partition-spec", &SchedulingMetadata::gpu_partition},
    {kReplaceResourcesAnnotation, &SchedulingMetadata::replace_resources},
    {"scheduling.koordinator.sh/reservation-affinity", &SchedulingMetadata::reservation_affinity},
    {"scheduling.koordinator.sh/exact-match-reservation", &SchedulingMetadata::reservation_exact},
    {kOwnersAnnotation, &SchedulingMetadata::reservation_owners},
};

// Stores the members of `map` that `keys` lists in `metadata`, in one pass. Returns whether it found any.
bool CollectMetadata(Value map, std::span<const MetadataKey> keys, SchedulingMetadata& metadata) {
  bool found = false;
  for (const Value member : map.GetMembers()) {
    for (const auto& [name, field] : keys) {
      if (member.GetKey() != name) continue;
      metadata.*field = member;
      found = true;
      break;
    }
  }
  return found;
}

std::vector<const Rule*> ListRules() {
  return {&kQosValue,         &kPriorityNumber,  &kResourceSpec,        &kNumaSpec,         &kGangName,
          &kGangMin,          &kGangGroups,      &kGangOptions,         &kDeviceRequest,    &kDeviceHint,
          &kDeviceJoint,      &kDevicePartition, &kReservationAffinity, &kReservationExact, &kReservationMode,
          &kReservationOrder, &kEvictionCost};
}

void ValidateSchedulingInputs(const PodView& view, const Settings& settings, Findings& findings) {
  SchedulingMetadata metadata;
  const bool has_labels = CollectMetadata(GetLabels(view.pod), kLabelKeys, metadata);
  const bool has_annotations = CollectMetadata(GetAnnotations(view.pod), kAnnotationKeys, metadata);
  const DeviceRequests devices(view.pod, metadata.replace_resources.Exists());
  if (!has_labels && !has_annotations && devices.empty()) return;
  const Severity severity = GetSchedulingSeverity(view.pod, settings);
  if (metadata.resource_spec) {
    // After a restart, koord-scheduler reads this annotation from bound pods to recover their CPU sets.
    const bool is_reread = view.is_update && UsesKoordScheduler(view.pod, settings);
    findings.RunWithMaxSeverity(is_reread ? Severity::kDeny : severity,
                                [&] { ValidateResourceSpec(view, metadata, findings); });
  }
  findings.RunWithMaxSeverity(severity, [&] {
    ValidateClassLabels(view, metadata, findings);
    if (metadata.numa_spec) ValidateNumaSpec(view, metadata.numa_spec, findings);
    if (metadata.eviction_cost) ValidateEvictionCost(view, metadata.eviction_cost, findings);
    ValidateGang(view, metadata, findings);
    devices.Validate(view, settings, findings);
    ValidateDeviceHints(view, metadata, devices, findings);
    ValidateReservationUse(view, metadata, findings);
  });
}

}  // namespace
}  // namespace annotations

void ValidatePodView(const PodView& view, const Settings& settings, Findings& findings) {
  annotations::ValidateSchedulingInputs(view, settings, findings);
  annotations::ValidateDeviceAllocation(view, settings, findings);
}

std::vector<const Rule*> ListPodViewRules() {
  std::vector<const Rule*> rules = annotations::ListRules();
  rules.push_back(&annotations::kDeviceAllocated);
  return rules;
}

Plugin MakePodAnnotationsPlugin(PluginContext& context) {
  const auto validate = [](ReviewContext& review, Value pod) {
    const MetadataLayer layers[] = {{pod["metadata"], "metadata"}};
    const PodView view{.pod = pod,
                       .layers = layers,
                       .namespace_name = review.GetRequest().namespace_name,
                       .is_update = review.GetRequest().operation == kUpdate};
    annotations::ValidateSchedulingInputs(view, review.GetSettings(), review);
  };
  return {.name = "pod-annotations",
          .summary = "Validates the pod labels, annotations and device requests that koord-scheduler reads",
          .rules = annotations::ListRules(),
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate | kUpdate, validate)}};
}

}  // namespace usher::koordinator
