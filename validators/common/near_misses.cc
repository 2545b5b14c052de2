#include <algorithm>
#include <ranges>
#include <unordered_set>

#include <fmt/core.h>

#include "admission/hooks/spec_hooks.h"
#include "base/spelling.h"
#include "json/json_writer.h"
#include "model/koordinator/pod_labels.h"
#include "model/koordinator/resources.h"
#include "model/kubernetes/pod.h"
#include "validators/common/plugins.h"
#include "validators/common/workload_hooks.h"

namespace usher::workloads {
namespace {

using koordinator::kPodLabelKeys;
using koordinator::kSchedulerNameLabel;

constexpr Rule kNearLabel{"near-miss.label", Severity::kWarn,
                          "A workload or a profile has a misspelled Koordinator label key"};
constexpr Rule kNearScheduler{"near-miss.scheduler", Severity::kWarn,
                              "A workload or a profile has a misspelled Koordinator scheduler name"};

constexpr size_t kMaxKeyEditDistance = 3;
// kube-scheduler and kai-scheduler are at an edit distance of only 4 from koord-scheduler.
constexpr size_t kMaxSchedulerEditDistance = 2;

// Returns the Koordinator label key that `key` misspells, or "" if `key` is correct or resembles none.
std::string_view FindIntendedKey(std::string_view key) {
  if (std::ranges::contains(kPodLabelKeys, key)) return "";
  const std::string_view closest = FindClosestMatch(key, kPodLabelKeys, kMaxKeyEditDistance);
  if (!closest.empty()) return closest;
  const size_t slash = key.find('/');
  if (slash == std::string_view::npos || !key.substr(0, slash).ends_with("koordinator.sh")) return "";
  // Matches a truncated key, such as koordinator.sh/qos, and a key with the wrong Koordinator prefix.
  const std::string_view name = key.substr(slash);
  const auto* match = std::ranges::find_if(kPodLabelKeys, [&](std::string_view known_key) {
    return known_key.starts_with(key) || (known_key.ends_with(name) && name != "/name");
  });
  return match == std::end(kPodLabelKeys) ? "" : *match;
}

// Warns if `key` is misspelled. Calls `make_path` only to report a finding.
void ValidateLabelKey(ReviewContext& review, std::string_view key, const auto& make_path) {
  const std::string_view intended = FindIntendedKey(key);
  if (intended.empty()) return;
  review.Warn(
      kNearLabel, make_path(), {},
      fmt::format("Koordinator does not read {}; did you mean {}?", QuoteString(key), QuoteString(intended)));
}

void ValidateLabelKeys(ReviewContext& review, Value labels, const FieldPath& path) {
  for (const Value label : labels.GetMembers())
    ValidateLabelKey(review, label.GetKey(), [&] { return path.Key(label.GetKey()); });
}

void ValidateSchedulerName(ReviewContext& review, Value value, const FieldPath& path) {
  const std::vector<std::string>& schedulers = review.GetSettings().koordinator.schedulers;
  const std::string_view name = value.AsString();
  if (name.empty() || schedulers.empty() || std::ranges::contains(schedulers, name)) return;
  std::string_view intended = FindClosestMatch(name, schedulers, kMaxSchedulerEditDistance);
  if (intended.empty() && name.starts_with("koord")) intended = schedulers.front();
  if (intended.empty()) return;
  review.Warn(kNearScheduler, path, value,
              fmt::format("is not in usher's --koordinator-schedulers, and pods stay Pending if their "
                          "scheduler does not exist; did you mean {}?",
                          QuoteString(intended)));
}

void ValidatePodLabels(ReviewContext& review, Value labels, const FieldPath& path) {
  ValidateLabelKeys(review, labels, path);
  ValidateSchedulerName(review, labels[kSchedulerNameLabel], path.Key(kSchedulerNameLabel));
}

// Validates `pod`, which is a pod template or a profile's pod patch.
void ValidatePodNames(ReviewContext& review, Value pod, const FieldPath& path) {
  ValidatePodLabels(review, GetLabels(pod), path.Child("metadata.labels"));
  ValidateSchedulerName(review, pod["spec"]["schedulerName"], path.Child("spec.schedulerName"));
}

void ValidateWorkloadNames(ReviewContext& review, const WorkloadKind& kind, Value workload) {
  const Value pod_template = kind.GetTemplate(workload);
  ValidatePodNames(review, pod_template, FieldPath(kind.template_path));
  std::unordered_set<std::string_view> validated_keys;
  for (const Value label : GetLabels(pod_template).GetMembers()) validated_keys.insert(label.GetKey());
  for (const auto& [path, labels] : GetWorkloadLabels(workload)) {
    for (const Value label : labels.GetMembers()) {
      if (!validated_keys.insert(label.GetKey()).second) continue;
      ValidateLabelKey(review, label.GetKey(), [&] { return FieldPath(path).Key(label.GetKey()); });
    }
  }
}

void ValidateProfileNames(ReviewContext& review, Value profile) {
  const Value spec = profile["spec"];
  ValidateLabelKeys(review, spec["selector"]["matchLabels"], FieldPath("spec.selector.matchLabels"));
  for (const auto [index, term] : std::views::enumerate(spec["selector"]["matchExpressions"].GetItems())) {
    ValidateLabelKey(review, term["key"].AsString(),
                     [&] { return FieldPath("spec.selector.matchExpressions").Index(index).Child("key"); });
  }
  ValidatePodLabels(review, spec["labels"], FieldPath("spec.labels"));
  // Source keys are not validated, because the purpose of a mapping may be to correct a misspelled key.
  for (const Value target : spec["labelKeysMapping"].GetMembers()) {
    ValidateLabelKey(review, target.AsString(),
                     [&] { return FieldPath("spec.labelKeysMapping").Key(target.GetKey()); });
  }
  ValidateLabelKeys(review, spec["labelSuffixes"], FieldPath("spec.labelSuffixes"));
  ValidateSchedulerName(review, spec["schedulerName"], FieldPath("spec.schedulerName"));
  ValidatePodNames(review, spec["patch"], FieldPath("spec.patch"));
}

}  // namespace

Plugin MakeNearMissesPlugin(PluginContext& context) {
  std::vector<Hook> hooks = MakeWorkloadWarningHooks(context.GetSettings(), ValidateWorkloadNames);
  hooks.push_back(MakeSpecValidationHook(MakeSpecWebhook("profiles"), koordinator::GetProfileResource(),
                                         ValidateProfileNames));
  return {
      .name = "near-misses",
      .summary = "Warns about misspelled Koordinator labels and scheduler names in workloads and profiles",
      .rules = {&kNearLabel, &kNearScheduler},
      .hooks = std::move(hooks)};
}

}  // namespace usher::workloads
