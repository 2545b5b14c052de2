// Validates the metadata that determines a pod's classes, CPU binding and eviction order.

#include "model/koordinator/classes.h"

#include <fmt/core.h>

#include "base/text.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/annotations/checks.h"

namespace usher::koordinator::annotations {
namespace {

constexpr std::string_view kQosClassNames[] = {"LSE", "LSR", "LS", "BE", "SYSTEM"};
constexpr std::string_view kPriorityClassNames[] = {"koord-prod", "koord-mid", "koord-batch", "koord-free"};

bool CanBePinned(const PodView& view, const SchedulingMetadata& metadata) {
  if (!view.is_partial || metadata.qos) return IsPinned(view.pod);
  const Priority priority = GetRawPriority(view.pod);
  return priority == Priority::kNone || priority == Priority::kProd;
}

bool HasNonZeroRequest(Value pod) {
  bool found = false;
  const auto search = [&](Value requests) {
    for (const Value request : requests.GetMembers()) found |= !Quantity::FromJsonOrZero(request).IsZero();
  };
  ForEachContainer(pod, [&](Value container, ContainerIndex) { search(container["resources"][kRequests]); });
  search(pod["spec"]["resources"][kRequests]);
  search(pod["spec"]["overhead"]);
  return found;
}

}  // namespace

void ValidateClassLabels(const PodView& view, const SchedulingMetadata& metadata, Findings& findings) {
  const Qos qos = ParseQos(metadata.qos.AsString());
  if (const Value label = metadata.qos; label && qos == Qos::kNone)
    ValidateEnum(label, kQosClassNames, kQosValue, Severity::kWarn, view.GetLabelPath(label), findings);
  if (qos == Qos::kLse && !IsPinned(view.pod)) {
    findings.Warn(kQosValue, view.GetLabelPath(metadata.qos), metadata.qos,
                  fmt::format("gets no exclusive CPUs at priority {}; set spec.priorityClassName to a "
                              "PriorityClass in koord-prod (9000-9999)",
                              GetClassName(GetEffectivePriority(view.pod))));
  }
  if (const Value label = metadata.priority_class;
      label && ParsePriority(label.AsString()) == Priority::kNone)
    ValidateEnum(label, kPriorityClassNames, kQosValue, Severity::kWarn, view.GetLabelPath(label), findings);
  if (const Value label = metadata.priority; label && !ParseInt32(label.AsString()))
    findings.Warn(kPriorityNumber, view.GetLabelPath(label), label, "is ignored; must be a 32-bit integer");
}

void ValidateEvictionCost(const PodView& view, Value annotation, Findings& findings) {
  const std::string_view cost = annotation.AsString();
  if (cost == "0" || (ParseInt32(cost) && cost[0] != '+' && cost[0] != '0')) return;
  findings.Warn(kEvictionCost, view.GetAnnotationPath(annotation), annotation,
                "is read as 0; must be a 32-bit integer with no leading + or 0");
}

void ValidateResourceSpec(const PodView& view, const SchedulingMetadata& metadata, Findings& findings) {
  static const Schema kBindPolicy =
      MakeWarningEnumSchema({"", "Default", "FullPCPUs", "SpreadByPCPUs"}, kResourceSpec);
  static const Schema kSchema = Schema::MakeStruct(
      {{"preferredCPUBindPolicy", kBindPolicy},
       {"requiredCPUBindPolicy", kBindPolicy},
       {"preferredCPUExclusivePolicy",
        MakeWarningEnumSchema({"", "None", "PCPULevel", "NUMANodeLevel"}, kResourceSpec)}});
  const DecodeResult spec = view.DecodeAnnotation(metadata.resource_spec, kSchema, kResourceSpec, findings);
  if (spec.is_malformed || CanBePinned(view, metadata)) return;
  findings.Warn(kResourceSpec, view.GetAnnotationPath(metadata.resource_spec), {},
                "has no effect; only LSE and LSR pods of priority koord-prod are pinned");
}

void ValidateNumaSpec(const PodView& view, Value annotation, Findings& findings) {
  constexpr std::string_view kPolicyField = "numaTopologyPolicy";
  static constexpr std::string_view kPolicies[] = {"", "BestEffort", "Restricted", "SingleNUMANode"};
  static const Schema kSchema = Schema::MakeStruct(
      {{kPolicyField, Schema::MakeString()},
       {"singleNUMANodeExclusive", MakeWarningEnumSchema({"", "Required", "Preferred"}, kNumaSpec)}});
  const DecodeResult spec = view.DecodeAnnotation(annotation, kSchema, kNumaSpec, findings);
  // An unknown policy crashes koord-scheduler, unless the pod requests no resources.
  const Severity severity =
      view.is_partial || HasNonZeroRequest(view.pod) ? Severity::kDeny : Severity::kWarn;
  ValidateEnum(spec.GetValue()[kPolicyField], kPolicies, kNumaSpec, severity,
               view.GetAnnotationPath(annotation).Child(kPolicyField), findings);
}

}  // namespace usher::koordinator::annotations
