#include <algorithm>

#include <fmt/core.h>

#include "model/koordinator/profile.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/annotations/pod_view.h"
#include "validators/koordinator/pod_classes.h"
#include "validators/koordinator/profiles/checks.h"
#include "validators/koordinator/scheduler_scope.h"

namespace usher::koordinator::profiles {
namespace {

// Sets in `pod_spec` the scheduler name and the priority that a profile's `spec` gives a pod.
void InjectSchedulingFields(ReviewContext& review, Value spec, const PriorityClassStore& priority_classes,
                            MutableValue pod_spec) {
  pod_spec.SetMember("schedulerName", spec["schedulerName"]);
  if (const std::string_view name = spec["priorityClassName"].AsString(); !name.empty()) {
    if (const auto priority_class =
            IsDnsSubdomain(name) ? review.Find(priority_classes, "", name) : nullptr) {
      pod_spec.SetMember("priority", priority_class->value);
    } else {
      review.Warn(kClasses, FieldPath("spec.priorityClassName"), name,
                  "matching pods are rejected until this PriorityClass exists; create it");
    }
  }
  for (const std::string_view field : {"schedulerName", "priority"}) {
    if (const Value patched = spec["patch"]["spec"][field]; patched.Exists())
      pod_spec.SetMember(field, patched);
  }
}

bool IsSelectingByQos(Value selector) {
  return selector["matchLabels"][kQosLabel].Exists() ||
         std::ranges::any_of(selector["matchExpressions"].GetItems(),
                             [](Value expression) { return expression["key"].AsString() == kQosLabel; });
}

void ValidateClassCombination(Value profile, Value pod, Findings& findings) {
  // If the profile sets no priority, each pod keeps its own.
  if (!pod["spec"]["priority"] && !GetLabels(pod)[kPriorityClassLabel]) return;
  const Qos qos = GetRawQos(pod);
  const Priority priority = GetRawPriority(pod);
  const Value label = GetLabels(pod)[kQosLabel];
  const FieldPath path("spec.qosClass");
  if (const std::string_view required = DescribeRequiredPriority(qos, priority); !required.empty()) {
    return findings.Warn(kClasses, path, label,
                         fmt::format("requires priority {}, but the profile sets {}, so matching pods are "
                                     "rejected; change spec.qosClass or spec.priorityClassName",
                                     required, GetClassName(priority)));
  }
  if (priority != Priority::kBatch || qos == Qos::kBe || GetAnnotations(profile)[kSkipTranslationAnnotation])
    return;
  if (!label && IsSelectingByQos(profile["spec"]["selector"])) return;
  findings.Warn(kClasses, path, label,
                "should be BE at priority koord-batch: a pod of any other QoS class is rejected once its "
                "resources are translated to batch resources");
}

}  // namespace

void ValidateInjectedValues(ReviewContext& review, Value profile,
                            const PriorityClassStore& priority_classes) {
  const Value spec = profile["spec"];
  const Value patch_metadata = spec["patch"]["metadata"];
  const MetadataLayer layers[] = {{patch_metadata, "spec.patch.metadata"}, {spec, "spec"}};
  Document pod = BuildPod(layers, {});
  InjectSchedulingFields(review, spec, priority_classes, pod.GetMutableRoot()["spec"]);
  // spec.qosClass overrides spec.labels, and spec.patch overrides both.
  const bool sets_qos = !spec["qosClass"].AsString().empty() && !patch_metadata["labels"][kQosLabel].Exists();
  if (sets_qos) SetLabel(pod.GetMutableRoot(), kQosLabel, spec["qosClass"].AsString());
  ValidateClassCombination(profile, pod.GetRoot(), review);

  Findings pod_findings;
  ValidatePodView({.pod = pod.GetRoot(), .layers = layers, .is_partial = true}, review.GetSettings(),
                  pod_findings);
  const Severity max_severity = GetSchedulingSeverity(pod.GetRoot(), review.GetSettings());
  for (Finding& finding : pod_findings.TakeAll()) {
    const RuleMode mode = review.GetRuleMode(*finding.rule);
    if (mode == RuleMode::kOff) continue;
    if (sets_qos && finding.path.ToString() == FieldPath("spec.labels").Key(kQosLabel).ToString())
      finding.path = FieldPath("spec.qosClass");
    review.Report(kValues,
                  mode == RuleMode::kWarn ? Severity::kWarn : std::min(finding.severity, max_severity),
                  std::move(finding.path), std::move(finding.invalid_value),
                  fmt::format("{} (on a pod: {})", finding.message, finding.rule->id));
  }
}

}  // namespace usher::koordinator::profiles
