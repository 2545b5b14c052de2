#include "validators/koordinator/pod_classes.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "json/json_writer.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kReservePod{"pod.reserve-pod", Severity::kDeny,
                           "A pod has the annotation that marks the scheduler's pods for Reservations"};
constexpr Rule kBatchNeedsBe{"pod.batch-needs-be", Severity::kDeny,
                             "A pod requests batch resources and its QoS class is not BE"};
constexpr Rule kQosPriority{"pod.qos-priority", Severity::kDeny,
                            "A BE pod has prod priority or none, or an LSR pod has any priority but prod"};
constexpr Rule kWholeCpu{"pod.whole-cpu", Severity::kDeny,
                         "An LSE or LSR pod requests zero or fractional CPUs"};
constexpr Rule kImmutable{
    "pod.immutable", Severity::kDeny,
    "An update changes the QoS class, the priority class or the label `koordinator.sh/priority`"};
constexpr Rule kResize{"pod.resize", Severity::kWarn, "A resize changes the CPUs of a pinned pod"};

void ValidateBatchQos(Value pod, Qos qos, Findings& findings) {
  if (qos == Qos::kBe) return;
  if (ComputeEffectiveRequest(pod, kBatchCpu).IsZero() && ComputeEffectiveRequest(pod, kBatchMemory).IsZero())
    return;
  const Value label = GetLabels(pod)[kQosLabel];
  findings.Deny(kBatchNeedsBe, FieldPath::ForLabel(kQosLabel), label,
                fmt::format("{}must be BE, because the pod requests batch resources{}",
                            label.Exists() ? "" : "Required value: ", DescribeAppliedProfiles(pod)));
}

void ValidateQosPriority(Value pod, Qos qos, Findings& findings) {
  const Priority priority = GetRawPriority(pod);
  const std::string_view required = DescribeRequiredPriority(qos, priority);
  if (required.empty()) return;
  const std::string_view fix = GetLabels(pod)[kPriorityClassLabel].Exists()
                                   ? "change the label koordinator.sh/priority-class, which overrides "
                                     "spec.priorityClassName"
                                   : "set spec.priorityClassName to a PriorityClass with such a value";
  findings.Deny(kQosPriority, FieldPath::ForLabel(kQosLabel), GetClassName(qos),
                fmt::format("requires priority {}, but the pod has {}; {}{}", required,
                            GetClassName(priority), fix, DescribeAppliedProfiles(pod)));
}

// Returns the terms of the effective CPU request of `pod`, for a message.
std::string DescribeCpuRequests(Value pod) {
  std::vector<std::string> terms;
  const auto add_term = [&](std::string_view source, Value cpu) {
    terms.push_back(fmt::format("{}: {}", source, Quantity::FromJsonOrZero(cpu).ToString()));
  };
  ForEachContainer(pod, [&](Value container, ContainerIndex index) {
    const std::string kind = index.list_name == kContainers ? "container " : "init container ";
    add_term(kind + QuoteString(container["name"].AsString()), container["resources"][kRequests][kCpu]);
  });
  if (const Value cpu = pod["spec"]["resources"][kRequests][kCpu]) add_term("spec.resources", cpu);
  if (const Value cpu = pod["spec"]["overhead"][kCpu]) add_term("spec.overhead", cpu);
  return JoinStrings(terms, ", ");
}

void ValidateWholeCpu(Value pod, Qos qos, Findings& findings) {
  if (HasRequiredWholeCpus(pod, qos)) return;
  const Quantity cpu = ComputeEffectiveRequest(pod, kCpu);
  const FieldPath path(pod["spec"]["resources"][kRequests][kCpu] ? "spec.resources"
                                                                 : "spec.containers[*].resources");
  findings.Deny(kWholeCpu, path.Child(kRequests).Key(kCpu), cpu.ToString(),
                fmt::format("QoS class {} requires a total of 1 or more whole CPUs ({}){}", GetClassName(qos),
                            DescribeCpuRequests(pod), DescribeAppliedProfiles(pod)));
}

void ValidateClassUpdate(ReviewContext& review, Value pod, Value old_pod) {
  const auto require_equal = [&](std::string_view label, std::string_view value, std::string_view old_value) {
    if (value == old_value) return;
    review.Deny(kImmutable, FieldPath::ForLabel(label), value,
                fmt::format("cannot change from {}; create a new pod instead", QuoteString(old_value)));
  };
  require_equal(kQosLabel, GetClassName(GetRawQos(pod)), GetClassName(GetRawQos(old_pod)));
  require_equal(kPriorityClassLabel, GetClassName(GetRawPriority(pod)),
                GetClassName(GetRawPriority(old_pod)));
  if (review.GetSettings().koordinator.mutable_priority_label) return;
  require_equal(kPriorityLabel, GetLabels(pod)[kPriorityLabel].AsString(),
                GetLabels(old_pod)[kPriorityLabel].AsString());
}

void ValidatePodClasses(ReviewContext& review, Value pod) {
  // The value is omitted so that ratcheting treats every value as the same violation.
  if (GetAnnotations(pod)[kReservePodAnnotation].Exists()) {
    review.Deny(kReservePod, FieldPath::ForAnnotation(kReservePodAnnotation), {},
                "Forbidden: only koord-scheduler may set this annotation");
  }
  const Qos qos = GetRawQos(pod);
  ValidateBatchQos(pod, qos, review);
  ValidateQosPriority(pod, qos, review);
  ValidateWholeCpu(pod, qos, review);
  if (const Value old_pod = review.GetRequest().old_object) ValidateClassUpdate(review, pod, old_pod);
}

// A resize cannot add or remove containers, so the results for two versions of a pod are comparable.
std::vector<Quantity> ListCpuQuantities(Value pod) {
  std::vector<Quantity> quantities;
  ForEachContainer(pod, [&](Value container, ContainerIndex) {
    for (const std::string_view field_name : {kRequests, kLimits})
      quantities.push_back(Quantity::FromJsonOrZero(container["resources"][field_name][kCpu]));
  });
  return quantities;
}

bool HasEqualPodLevelCpu(Value pod, Value old_pod) {
  return std::ranges::all_of(std::array{kRequests, kLimits}, [&](std::string_view field_name) {
    return Quantity::FromJsonOrZero(pod["spec"]["resources"][field_name][kCpu]) ==
           Quantity::FromJsonOrZero(old_pod["spec"]["resources"][field_name][kCpu]);
  });
}

void ValidateResize(ReviewContext& review, Value pod) {
  ValidateWholeCpu(pod, GetRawQos(pod), review);
  const Value old_pod = review.GetRequest().old_object;
  if (!old_pod || !IsPinned(pod)) return;
  const bool is_pod_level = !HasEqualPodLevelCpu(pod, old_pod);
  if (!is_pod_level && ListCpuQuantities(pod) == ListCpuQuantities(old_pod)) return;
  review.Warn(kResize, FieldPath(is_pod_level ? "spec.resources" : "spec.containers[*].resources"), {},
              "a resize does not change the CPUs that the pod is pinned to; recreate it to change them");
}

}  // namespace

std::string_view DescribeRequiredPriority(Qos qos, Priority priority) {
  if (qos == Qos::kBe && (priority == Priority::kNone || priority == Priority::kProd))
    return "koord-mid (7000-7999), koord-batch (5000-5999) or koord-free (3000-3999)";
  return qos == Qos::kLsr && priority != Priority::kProd ? "koord-prod (9000-9999)" : "";
}

std::string DescribeAppliedProfiles(Value pod) {
  const Result<Document> record = Document::Parse(GetAnnotations(pod)[kProfilesAnnotation].AsString());
  std::vector<std::string> names;
  for (const Value entry : (record ? record->GetRoot() : Value()).GetMembers()) {
    if (entry["applied"].AsBool().value_or(false)) names.push_back(QuoteString(entry.GetKey()));
  }
  return names.empty() ? "" : "; the pod was mutated by ClusterColocationProfile " + JoinStrings(names, ", ");
}

Plugin MakePodClassesPlugin(PluginContext& context) {
  Hook resize = MakePodValidationHook(context.GetSettings(), kUpdate, ValidateResize);
  resize.rule.subresource = "resize";
  return {
      .name = "pod-classes",
      .summary = "Validates that a pod's classes are immutable and compatible with its resources",
      .rules = {&kReservePod, &kBatchNeedsBe, &kQosPriority, &kWholeCpu, &kImmutable, &kResize},
      .hooks = {MakePodValidationHook(context.GetSettings(), kCreate | kUpdate, ValidatePodClasses), resize}};
}

}  // namespace usher::koordinator
