#include "offline/scan/profile_drift.h"

#include <algorithm>

#include <fmt/core.h>

#include "json/json_patch.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"
#include "mutators/koordinator/plugins.h"
#include "offline/diff.h"

namespace usher {
namespace {

// Returns true if `edit` appends a suffix that a label of `pod` already has, for example from koord-manager.
bool IsRepeatedSuffix(const Edit& edit, Value pod) {
  if (!edit.pointer.starts_with("/metadata/labels/")) return false;
  const std::string_view before = GetLabels(pod)[edit.value.GetKey()].AsString();
  const std::string_view after = edit.value.AsString();
  return !before.empty() && after.starts_with(before) && before.ends_with(after.substr(before.size()));
}

bool IsChangedByProfile(const SimulationResult& simulation, std::string_view profile_name) {
  return std::ranges::any_of(ListEdits(simulation.object.GetRoot()), [&](const Edit& edit) {
    if (edit.author.plugin == koordinator::kTranslationPluginName) return edit.pointer.starts_with("/spec/");
    return edit.author.plugin == koordinator::kProfilesPluginName && edit.author.source == profile_name &&
           !IsRepeatedSuffix(edit, simulation.defaulted_object.GetRoot());
  });
}

}  // namespace

void ProfileDriftDetector::RecordCreationTime(Value profile) {
  const Value metadata = profile["metadata"];
  creation_times_[std::string(metadata["name"].AsString())] = metadata["creationTimestamp"].AsString();
}

std::vector<ScanResult> ProfileDriftDetector::DetectDrift(const SimulationResult& simulation,
                                                          const Owner& owner) const {
  const Value pod = simulation.defaulted_object.GetRoot();
  const auto parsed = Document::Parse(GetAnnotations(pod)[koordinator::kProfilesAnnotation].AsString());
  const Value annotation = parsed ? parsed->GetRoot() : Value();
  std::vector<ScanResult> results;
  for (const Value entry : annotation.GetMembers()) {
    if (entry["applied"].AsBool() != true || IsEntryCurrent(entry, pod)) continue;
    const std::string name(entry.GetKey());
    results.push_back({profiles_.Find(name) ? ScanTopic::kProfileEdited : ScanTopic::kProfileDeleted, name});
  }
  for (const ProfileUse& use : simulation.review_result.profile_uses) {
    const Value entry = annotation[use.name];
    if (!use.applied || entry["applied"].AsBool() == true || IsEntryCurrent(entry, pod)) continue;
    if (SelectsProfileWrittenLabel(use.name, annotation) || !IsChangedByProfile(simulation, use.name))
      continue;
    results.push_back({ScanTopic::kWouldChange, use.name});
    // The report keeps only the first detail for each owner, so skip the diff for the owner's other pods.
    if (report_.HasEntry(owner, ScanTopic::kWouldChange, use.name)) continue;
    const int64_t percent = *profiles_.Find(use.name)->probability_percent;
    if (percent < 100) results.back().detail = fmt::format("probability {}%: ", percent);
    results.back().detail += SummarizeDiff(pod, simulation.object.GetRoot());
  }
  return results;
}

// Returns true if `entry` of the annotation of `pod` refers to the current version of its profile.
bool ProfileDriftDetector::IsEntryCurrent(Value entry, Value pod) const {
  const auto profile = profiles_.Find(entry.GetKey());
  if (profile == nullptr || entry["generation"].AsInteger() != profile->generation) return false;
  // The API server writes timestamps in UTC with second precision, so they can be compared as strings.
  const auto time = creation_times_.find(entry.GetKey());
  return time == creation_times_.end() || time->second <= pod["metadata"]["creationTimestamp"].AsString();
}

// Profiles are matched before any is applied, so a label that a profile wrote could not be selected at
// admission.
bool ProfileDriftDetector::SelectsProfileWrittenLabel(std::string_view profile_name, Value annotation) const {
  const auto profile = profiles_.Find(profile_name);
  for (const Value entry : annotation.GetMembers()) {
    const auto writer = profiles_.Find(entry.GetKey());
    if (writer == nullptr || entry["applied"].AsBool() != true) continue;
    const auto is_written = [&](const Requirement& term) {
      return std::ranges::contains(writer->label_writes, term.key, &koordinator::Profile::LabelWrite::key);
    };
    if (std::ranges::any_of(profile->selector->GetRequirements(), is_written)) return true;
  }
  return false;
}

}  // namespace usher
