#include "cache/kinds/profiles.h"

#include <functional>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "admission/hooks/reservation_hooks.h"
#include "cache/kinds/core.h"
#include "cache/kinds/profile_conflicts.h"
#include "json/json_writer.h"
#include "model/apimachinery/strategic_merge.h"
#include "model/koordinator/classes.h"
#include "model/koordinator/names.h"
#include "model/koordinator/translated_mark.h"
#include "mutators/koordinator/owner_selector.h"
#include "mutators/koordinator/plugins.h"
#include "mutators/koordinator/replaced_lists.h"
#include "mutators/koordinator/restored_suffixes.h"

namespace usher::koordinator {
namespace {

constexpr Rule kProfilePriority{"profile.priority", Severity::kDeny,
                                "A matching profile names a PriorityClass that does not exist"};

// A pod or a Reservation.
struct ProfileTarget {
  bool IsPod() const { return &schema == &GetPodMergeSchema(); }
  MutableValue EnsurePodSpec() const {
    return (IsPod() ? object : object.EnsureObject("spec").EnsureObject("template")).EnsureObject("spec");
  }

  MutableValue object;
  const MergeField& schema;
  RestoredSuffixes restored_suffixes;
};

// Returns whether the probability of `profile` selects the object. Denies if the probability is invalid.
bool SampleProbability(ReviewContext& review, const CachedProfile& profile) {
  const Result<int64_t>& percent = profile.probability_percent;
  if (percent) return static_cast<int64_t>(review.DrawRandomNumber(100)) < *percent;
  review.Deny(kProfileProbability, {}, {},
              fmt::format("profile {}: spec.probability {}", profile.id.GetName(), percent.error()));
  return false;
}

void SetMetadataEntries(const Labels& entries, MutableValue object, std::string_view field_name) {
  if (entries.empty()) return;
  const MutableValue map = object.EnsureObject("metadata").EnsureObject(field_name);
  for (const auto& [key, value] : entries) map.SetMember(key, value);
}

// Reads every source key before it writes, so that the target of one mapping is not the source of another.
void ApplyKeyMapping(const Labels& mapping, MutableValue map) {
  std::vector<std::pair<std::string_view, std::string_view>> copies;
  for (const auto& [source, target] : mapping) {
    if (const Value found = map[source]; found.Exists()) copies.emplace_back(target, found.AsString());
  }
  for (const auto& [target, value] : copies) map.SetMember(target, value);
}

// Sets three fields together, because the API server rejects a pod in which they are inconsistent.
void SetPriorityClass(ReviewContext& review, const CachedProfile& profile, const PriorityClassStore& classes,
                      const ProfileTarget& target) {
  const auto priority_class = review.Find(classes, "", profile.priority_class);
  if (priority_class == nullptr) {
    return review.Deny(
        kProfilePriority, FieldPath("spec.priorityClassName"), profile.priority_class,
        fmt::format("not found, but set by profile {}; create it or edit the profile", profile.id.GetName()));
  }
  const MutableValue spec = target.EnsurePodSpec();
  spec.SetMember("priorityClassName", profile.priority_class);
  spec.SetMember("priority", priority_class->value);
  spec.SetMember("preemptionPolicy", priority_class->preemption_policy);
}

Status ApplyProfilePatch(ReviewContext& review, const CachedProfile& profile, const ProfileTarget& target) {
  const Value patch = profile.patch.GetRoot();
  if (!patch) return {};
  Status status = target.IsPod() ? profile.patch_type_status : ValidatePatchTypes(target.schema, patch);
  // If a failure does not deny, a copy is patched first, so that the object is never partially patched.
  if (status && review.GetRuleMode(kProfilePatch) != RuleMode::kEnforce)
    status = ApplyStrategicMergePatch(Document::Fork(target.object).GetMutableRoot(), patch, target.schema);
  if (!status) return status;
  const auto report_lost_items = [&](Value list, Value patch_list) {
    ReportLostListItems(review, profile.id.GetName(), target.object, list, patch_list);
  };
  return ApplyStrategicMergePatch(target.object, patch, target.schema, std::cref(report_lost_items));
}

void ReportInvalidSelector(ReviewContext& review, const CachedProfile& profile) {
  review.Warn(kProfileSelector, {}, {},
              fmt::format("profile {} is skipped: in spec.{}, {}", profile.id.GetName(),
                          profile.selector ? "namespaceSelector" : "selector",
                          (profile.selector ? profile.namespace_selector : profile.selector).error()));
}

// Applies the matching `profile` to `target`. Returns false if the profile's probability excludes `target`.
bool ApplyProfile(ReviewContext& review, const CachedProfile& profile, const PriorityClassStore& classes,
                  const ProfileTarget& target) {
  const bool is_applied = SampleProbability(review, profile);
  review.GetProfileUses().push_back({std::string(profile.id.GetName()), is_applied});
  if (!is_applied) return false;
  review.SetEditSource(profile.id.GetName());
  const MutableValue object = target.object;
  SetMetadataEntries(profile.labels, object, "labels");
  SetMetadataEntries(profile.annotations, object, "annotations");
  ApplyKeyMapping(profile.label_mapping, object["metadata"]["labels"]);
  ApplyKeyMapping(profile.annotation_mapping, object["metadata"]["annotations"]);
  for (const auto& [key, suffix] : profile.label_suffixes) {
    const MutableValue label = object["metadata"]["labels"][key];
    if (label.Exists() && !target.restored_suffixes.HasSuffix(profile, label))
      label.Assign(std::string(label.AsString()) + suffix);
  }
  if (!profile.scheduler_name.empty())
    target.EnsurePodSpec().SetMember("schedulerName", profile.scheduler_name);
  if (!profile.qos_class.empty()) SetLabel(object, kQosLabel, profile.qos_class);
  if (!profile.priority_class.empty()) SetPriorityClass(review, profile, classes, target);
  if (profile.priority) SetLabel(object, kPriorityLabel, std::to_string(*profile.priority));
  if (const Status status = ApplyProfilePatch(review, profile, target); !status) {
    review.Deny(
        kProfilePatch, {}, {},
        fmt::format("the patch of profile {} cannot be applied: {}", profile.id.GetName(), status.error()));
  }
  review.SetEditSource({});
  return true;
}

std::vector<const CachedProfile*> SelectPodProfiles(ReviewContext& review, const ProfileSet& profiles,
                                                    const NamespaceStore& namespaces, Value pod) {
  if (!profiles.HasNamespaceSelector()) return profiles.SelectProfiles(GetLabels(pod), {});
  return profiles.SelectProfiles(GetLabels(pod),
                                 *namespaces.GetLabels(review, review.GetRequest().namespace_name));
}

// Appends the member for `profile` to `json`, the unterminated value of kProfilesAnnotation.
void AppendProfileEntry(std::string& json, const CachedProfile& profile, bool is_applied) {
  json += json.empty() ? '{' : ',';
  AppendQuoted(json, profile.id.GetName());
  json.append(R"(:{"generation":)").append(std::to_string(profile.generation));
  json += is_applied ? R"(,"applied":true})" : R"(,"applied":false})";
}

void ReportClassConflicts(ReviewContext& review, std::span<const CachedProfile* const> applied_profiles,
                          const PriorityClassStore& classes) {
  if (applied_profiles.size() < 2) return;
  if (const std::string conflicts = DescribeClassConflicts(applied_profiles, review, classes);
      !conflicts.empty())
    review.Warn(kProfileConflict, {}, {}, conflicts + "; make the selectors of the profiles disjoint");
}

const MergeField& GetReservationMergeSchema() {
  static const MergeField kSpec[] = {{.name = "template", .fields = GetPodMergeSchema().fields}};
  static const MergeField kFields[] = {*GetPodMergeSchema().FindField("metadata"),
                                       {.name = "spec", .fields = kSpec}};
  static const MergeField kReservation{.fields = kFields};
  return kReservation;
}

// A Reservation is cluster-scoped, so a profile that has only a namespaceSelector does not match it.
bool MatchesReservation(const CachedProfile& profile, Value labels) {
  if (!profile.selector->empty()) return profile.selector->Matches(labels);
  return profile.namespace_selector && profile.namespace_selector->empty();
}

}  // namespace

Plugin MakeProfilesPlugin(PluginContext& context) {
  const auto& profiles = context.Require<ProfileStore>();
  const auto& namespaces = context.Require<NamespaceStore>();
  const auto& classes = context.Require<PriorityClassStore>();
  const auto mutate = [&, controllers = PodControllerLister(context)](ReviewContext& review,
                                                                      MutableValue pod) {
    const std::string_view submitted_record = GetAnnotations(pod)[kProfilesAnnotation].AsString();
    // Submitted values of usher's internal keys are untrusted, and a key mapping must not copy them.
    RemoveAnnotation(pod, kProfilesAnnotation);
    UnmarkTranslated(pod);
    const std::shared_ptr<const ProfileSet> snapshot = profiles.GetSnapshot();
    std::vector<const CachedProfile*> selected = SelectPodProfiles(review, *snapshot, namespaces, pod);
    if (selected.empty()) return;
    const OwnerSelectorCheck owner_check(review, pod, selected);
    const ProfileTarget target{pod, GetPodMergeSchema(), {submitted_record, GetLabels(pod), *snapshot}};
    ProfileMatch match;
    std::string annotation;
    // The applied profiles are compacted to the front of `selected`, which saves an allocation.
    size_t applied_count = 0;
    for (const CachedProfile* profile : selected) {
      if (profile->HasInvalidSelector()) {
        ReportInvalidSelector(review, *profile);
        continue;
      }
      match = {.any = true, .skips_translation = match.skips_translation || profile->skips_translation};
      const bool is_applied = ApplyProfile(review, *profile, classes, target);
      AppendProfileEntry(annotation, *profile, is_applied);
      if (is_applied) selected[applied_count++] = profile;
    }
    if (!match.any) return;
    selected.resize(applied_count);
    owner_check.ValidateLabels(controllers, selected);
    ReportClassConflicts(review, selected, classes);
    SetAnnotation(pod, kProfilesAnnotation, annotation += '}');
    review.GetProfileMatch() = match;
  };
  return {.name = kProfilesPluginName,
          .summary = "Applies ClusterColocationProfiles to new pods",
          .mutation_scope = handover::MutationScope::kKoordinatorPods,
          .rules = {&kProfileSelector, &kProfileProbability, &kProfilePriority, &kProfilePatch,
                    &kProfileOwnerSelector, &kProfileReplacesList, &kProfileConflict},
          .hooks = {MakePodMutationHook(context.GetSettings(), mutate)}};
}

Plugin MakeReservationProfilesPlugin(PluginContext& context) {
  const auto& profiles = context.Require<ProfileStore>();
  const auto& classes = context.Require<PriorityClassStore>();
  const auto mutate = [&](ReviewContext& review, MutableValue reservation) {
    const std::shared_ptr<const ProfileSet> snapshot = profiles.GetSnapshot();
    std::vector<const CachedProfile*> matched;
    for (const auto& profile : snapshot->GetProfiles()) {
      if (!profile->selector) {
        ReportInvalidSelector(review, *profile);
      } else if (MatchesReservation(*profile, GetLabels(reservation))) {
        matched.push_back(profile.get());
      }
    }
    std::vector<const CachedProfile*> applied;
    for (const CachedProfile* profile : matched) {
      if (ApplyProfile(review, *profile, classes, {reservation, GetReservationMergeSchema()}))
        applied.push_back(profile);
    }
    ReportClassConflicts(review, applied, classes);
  };
  return {.name = "reservation-profiles",
          .summary = "Applies ClusterColocationProfiles to new Reservations",
          .opt_in = true,
          .mutation_scope = handover::MutationScope::kKoordinatorReservations,
          .rules = {&kProfileSelector, &kProfileProbability, &kProfilePriority, &kProfilePatch,
                    &kProfileReplacesList, &kProfileConflict},
          .hooks = {{.phase = Phase::kMutate,
                     .webhook = MakeReservationWebhook(),
                     .rule = MakeReservationRule(kCreate),
                     .mutate = mutate}}};
}

}  // namespace usher::koordinator
