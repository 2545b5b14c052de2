#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/core.h>

#include "admission/simulator/admission_simulator.h"
#include "cache/kinds/profiles.h"
#include "model/koordinator/pod_labels.h"
#include "model/kubernetes/pod.h"
#include "validators/common/plugins.h"
#include "validators/common/translation_warnings.h"
#include "validators/common/workload_hooks.h"
#include "validators/koordinator/scheduler_scope.h"

namespace usher::workloads {
namespace {

constexpr Rule kMissingClass{
    "workload.missing-class", Severity::kWarn,
    "A workload's pods reference a PriorityClass or RuntimeClass that does not exist"};
constexpr Rule kUnpinned{"workload.unpinned", Severity::kWarn,
                         "A workload's pods are LSE or LSR, but koord-scheduler would not schedule them"};
constexpr Rule kMisplacedLabel{"workload.misplaced-label", Severity::kWarn,
                               "A label that a profile selects by, or that Koordinator reads, is on a "
                               "workload but not its pod template"};

// Moves the findings of the simulated `pod` to `review`, as warnings.
void ReportPodFindings(ReviewContext& review, const WorkloadKind& kind, SimulationResult& pod) {
  const std::string prefix = review.GetSettings().audit ? "outside audit mode, its pods would be denied: "
                                                        : "its pods will be denied: ";
  for (Finding& finding : pod.review_result.findings) {
    review.Warn(*finding.rule, std::move(finding.path), std::move(finding.invalid_value),
                finding.severity == Severity::kDeny ? prefix + finding.message : std::move(finding.message));
  }
  for (const std::string& missing_class : pod.missing_classes) {
    review.Warn(kMissingClass, kind.ToWorkloadPath(FieldPath("spec")), {},
                fmt::format("the API server will reject its pods until {} exists", missing_class));
  }
}

void ValidateCpuPinning(ReviewContext& review, const WorkloadKind& kind, Value pod) {
  const koordinator::Qos qos = koordinator::GetRawQos(pod);
  if (qos != koordinator::Qos::kLse && qos != koordinator::Qos::kLsr) return;
  if (koordinator::GetSchedulingSeverity(pod, review.GetSettings()) == Severity::kDeny) return;
  const auto warn = [&](const FieldPath& path, Value value, std::string_view advice) {
    review.Warn(
        kUnpinned, kind.ToWorkloadPath(path), value,
        fmt::format("these {} pods get no exclusive CPUs, which only koord-scheduler allocates; use {}",
                    GetClassName(qos), advice));
  };
  const std::string schedulers = JoinStrings(review.GetSettings().koordinator.schedulers, " or ");
  if (const Value node_name = pod["spec"]["nodeName"]; !node_name.AsString().empty()) {
    warn(FieldPath("spec.nodeName"), node_name, "a nodeSelector instead");
  } else if (const Value label = GetLabels(pod)[koordinator::kSchedulerNameLabel]; label.Exists()) {
    warn(FieldPath::ForLabel(label.GetKey()), label, schedulers);
  } else {
    warn(FieldPath("spec.schedulerName"), pod["spec"]["schedulerName"], schedulers);
  }
}

// A label that is on the workload but not on its pod template.
struct WorkloadOnlyLabel {
  std::string_view path;
  Value label;
  std::string consequence;  // Empty if its absence from the pods has no effect.
};
using WorkloadOnlyLabels = std::map<std::string_view, WorkloadOnlyLabel>;

// Excludes a key that `pod_labels` has with another value, which is assumed to be intentional.
WorkloadOnlyLabels ListWorkloadOnlyLabels(Value workload, Value pod_labels) {
  std::unordered_set<std::string_view> pod_keys;
  for (const Value label : pod_labels.GetMembers()) pod_keys.insert(label.GetKey());
  WorkloadOnlyLabels result;
  for (const auto& [path, labels] : GetWorkloadLabels(workload)) {
    for (const Value label : labels.GetMembers()) {
      if (!pod_keys.contains(label.GetKey())) result.emplace(label.GetKey(), WorkloadOnlyLabel{path, label});
    }
  }
  return result;
}

// Sets the consequence of each of `candidates` whose key is in a selector requirement of `profiles` that
// `labels` does not satisfy. `effect` describes what that profile does to the pods.
void RecordProfileMismatches(const std::vector<const koordinator::CachedProfile*>& profiles, Value labels,
                             std::string_view effect, WorkloadOnlyLabels& candidates) {
  for (const koordinator::CachedProfile* profile : profiles) {
    if (profile->HasInvalidSelector()) continue;
    for (const Requirement& requirement : profile->selector->GetRequirements()) {
      const auto candidate = candidates.find(requirement.key);
      if (candidate == candidates.end() || !candidate->second.consequence.empty()) continue;
      const Value label = labels[requirement.key];
      if (requirement.MatchesValue(label ? std::optional(label.AsString()) : std::nullopt)) continue;
      candidate->second.consequence = fmt::format("profile {} {} them", profile->id.GetName(), effect);
    }
  }
}

void ValidateLabelPlacement(Findings& findings, const WorkloadKind& kind, Value workload,
                            const SimulationResult& pod, const koordinator::ProfileSet& profiles,
                            const Labels& namespace_labels) {
  const Value pod_labels = GetLabels(pod.defaulted_object.GetRoot());  // As the profiles see them.
  WorkloadOnlyLabels candidates = ListWorkloadOnlyLabels(workload, pod_labels);
  if (candidates.empty()) return;
  Document merged = pod_labels.IsObject() ? Document(pod_labels) : Document(Literal::MakeObject());
  for (const auto& [key, candidate] : candidates) merged.GetMutableRoot().AddMember(key, candidate.label);
  RecordProfileMismatches(profiles.SelectProfiles(merged.GetRoot(), namespace_labels), pod_labels,
                          "does not match", candidates);
  RecordProfileMismatches(profiles.SelectProfiles(pod_labels, namespace_labels), merged.GetRoot(),
                          "still matches", candidates);
  for (auto& [key, candidate] : candidates) {
    if (candidate.consequence.empty()) {
      if (!std::ranges::contains(koordinator::kPodLabelKeys, key) || GetLabels(pod.object.GetRoot())[key])
        continue;
      candidate.consequence = "Koordinator ignores it";
    }
    findings.Warn(kMisplacedLabel, FieldPath(candidate.path).Key(key), candidate.label,
                  fmt::format("is not inherited by the pods, so {}; set it in {}.metadata.labels",
                              candidate.consequence, kind.template_path));
  }
}

}  // namespace

Plugin MakeWorkloadWarningsPlugin(PluginContext& context) {
  const auto validate = [simulator = AdmissionSimulator(context), translation = TranslationWarnings(context),
                         &profiles = context.Require<koordinator::ProfileStore>(),
                         &namespaces = context.Require<NamespaceStore>()](
                            ReviewContext& review, const WorkloadKind& kind, Value workload) {
    SimulationResult pod = simulator.SimulatePodCreate(review, kind, workload);
    if (!pod.is_reviewed || !review.GetReadRequests().empty()) return;
    // A caller that simulates the workload also simulates its pod, and would get each finding twice.
    if (!review.GetInputs().is_simulated) ReportPodFindings(review, kind, pod);
    ValidateCpuPinning(review, kind, pod.object.GetRoot());
    translation.ValidatePod(review, kind, pod);
    ValidateLabelPlacement(review, kind, workload, pod, *profiles.GetSnapshot(),
                           *namespaces.GetLabels(review, review.GetRequest().namespace_name));
  };
  return {
      .name = "workload-warnings",
      .summary = "Returns the denials and warnings of a workload's pods as warnings on the workload",
      .rules = {&kMissingClass, &kUnpinned, &kMisplacedLabel, &kTranslateUnmatched, &kTranslateElasticQuota},
      .hooks = MakeWorkloadWarningHooks(context.GetSettings(), validate)};
}

}  // namespace usher::workloads
