#include "mutators/koordinator/owner_selector.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "json/json_writer.h"
#include "model/apimachinery/metadata.h"
#include "model/kubernetes/pod.h"

namespace usher::koordinator {
namespace {

// Unlike Labels(Value), accepts a value of any type, which only a file can contain.
Labels CopyPodLabels(Value pod) {
  std::vector<Labels::Entry> entries;
  for (const Value label : GetLabels(pod).GetMembers())
    entries.emplace_back(label.GetKey(), label.AsString());
  return Labels(std::move(entries));
}

}  // namespace

OwnerSelectorCheck::OwnerSelectorCheck(ReviewContext& review, Value pod,
                                       std::span<const CachedProfile* const> profiles)
    : review_(review), pod_(pod) {
  const Value labels = GetLabels(pod);
  const auto may_change_labels = [&](const CachedProfile* profile) {
    return profile->MayChangeLabels(labels);
  };
  if (!review.GetInputs().simulated_workload && std::ranges::none_of(profiles, may_change_labels)) return;
  const Value owner = FindControllerReference(pod);
  if (!owner || review.GetRuleMode(kProfileOwnerSelector) == RuleMode::kOff) return;
  old_labels_ = CopyPodLabels(pod);
  owner_api_version_ = owner["apiVersion"].AsString();
  owner_kind_ = owner["kind"].AsString();
  owner_name_ = owner["name"].AsString();
}

void OwnerSelectorCheck::ValidateLabels(const PodControllerLister& controllers,
                                        std::span<const CachedProfile* const> applied_profiles) const {
  if (!old_labels_) return;
  const Labels labels = CopyPodLabels(pod_);
  const bool is_label_changed = !std::ranges::includes(labels, *old_labels_);
  Selector selector;
  if (const Value workload = review_.GetInputs().simulated_workload) {
    selector = ReadPodSelector(workload);
  } else if (is_label_changed) {
    const auto controller = controllers.FindController(review_, review_.GetRequest().namespace_name,
                                                       owner_api_version_, owner_kind_, owner_name_);
    if (controller != nullptr) selector = controller->selector;
  }
  if (!selector.Matches(*old_labels_)) return;
  for (const Requirement& requirement : selector.GetRequirements()) {
    // A real pod whose labels were only added to is admitted, so its simulation must not report a denial.
    if (!requirement.MatchesValue(labels.Find(requirement.key)))
      ReportMismatch(requirement.key, is_label_changed ? Severity::kDeny : Severity::kWarn, applied_profiles);
  }
}

void OwnerSelectorCheck::ReportMismatch(const std::string& key, Severity severity,
                                        std::span<const CachedProfile* const> applied_profiles) const {
  std::vector<std::string_view> names;
  for (const CachedProfile* profile : applied_profiles) {
    if (profile->MayWriteLabel(key)) names.push_back(profile->id.GetName());
  }
  const Value label = GetLabels(pod_)[key];
  std::string change = "added";
  if (const auto old_value = old_labels_->Find(key))
    change = label.Exists() ? "changed from " + QuoteString(*old_value) : "removed";
  review_.Report(
      kProfileOwnerSelector, severity, FieldPath::ForLabel(key), label,
      fmt::format(
          "{} by profile {}, so the selector of {} {} does not match the pod, and its controller would "
          "create replacements indefinitely; edit the profile, or exclude the pod from it",
          change, JoinStrings(names, " and profile "), owner_kind_, owner_name_));
}

}  // namespace usher::koordinator
