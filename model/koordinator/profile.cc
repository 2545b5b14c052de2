#include "model/koordinator/profile.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/core.h>

#include "base/text.h"
#include "model/apimachinery/int_or_string.h"
#include "model/koordinator/classes.h"
#include "model/kubernetes/pod.h"

namespace usher::koordinator {
namespace {

Result<int64_t> ReadPercent(Value probability) {
  if (!probability) return 100;
  const std::optional<int64_t> percent =
      probability.IsString() ? ParsePercent(probability.AsString()) : probability.AsInteger();
  if (percent) return *percent;
  return Error{fmt::format(R"({} must be an integer such as 50, or a percentage such as "50%")",
                           probability.ToJson())};
}

std::vector<Profile::LabelWrite> ListLabelWrites(const Profile& profile) {
  std::vector<Profile::LabelWrite> writes;
  for (const auto& [key, value] : profile.labels) writes.push_back({key, value});
  for (const auto& [source, target] : profile.label_mapping) writes.push_back({target});
  for (const auto& [key, suffix] : profile.label_suffixes) writes.push_back({key});
  if (!profile.qos_class.empty()) writes.push_back({std::string(kQosLabel), profile.qos_class});
  if (profile.priority) writes.push_back({std::string(kPriorityLabel), std::to_string(*profile.priority)});
  for (const Value label : GetLabels(profile.patch.GetRoot()).GetMembers()) {
    writes.push_back({std::string(label.GetKey())});
    if (label.IsString()) writes.back().value = label.AsString();
  }
  return writes;
}

// Returns whether `patch_map`, a map in a patch, may remove members that it does not name.
bool MayRemoveUnnamedMembers(Value patch_map) {
  const auto is_directive = [](Value member) {
    return member.GetKey().starts_with('$') && !member.GetKey().starts_with("$setElementOrder/");
  };
  return patch_map.IsNull() || std::ranges::any_of(patch_map.GetMembers(), is_directive);
}

std::string GetFinalLabelValue(const Profile& profile, std::string_view key) {
  for (const Profile::LabelWrite& write : std::views::reverse(profile.label_writes)) {
    if (write.key == key) return write.value.value_or("");
  }
  return "";
}

}  // namespace

Status ValidatePatchTypes(const MergeField& schema, Value patch) {
  Findings findings;
  ValidatePatchTypes(patch, schema, kProfilePatch, FieldPath("spec.patch"), findings);
  if (findings.GetAll().empty()) return {};
  std::vector<std::string> errors;
  for (const Finding& finding : findings.GetAll())
    errors.push_back(finding.path.ToString() + " " + finding.message);
  return Error{JoinStrings(errors, ", ")};
}

Profile::Profile(Value object)
    : generation(object["metadata"]["generation"].AsInteger().value_or(1)),
      selector(Selector::FromJson(object["spec"]["selector"])),
      namespace_selector(Selector::FromJson(object["spec"]["namespaceSelector"])),
      probability_percent(ReadPercent(object["spec"]["probability"])),
      skips_translation(GetAnnotations(object)[kSkipTranslationAnnotation].Exists()),
      labels(object["spec"]["labels"]),
      annotations(object["spec"]["annotations"]),
      label_mapping(object["spec"]["labelKeysMapping"]),
      annotation_mapping(object["spec"]["annotationKeysMapping"]),
      label_suffixes(object["spec"]["labelSuffixes"]),
      scheduler_name(object["spec"]["schedulerName"].AsString()),
      qos_class(object["spec"]["qosClass"].AsString()),
      priority_class(object["spec"]["priorityClassName"].AsString()),
      priority(object["spec"]["koordinatorPriority"].AsInteger()),
      patch(object["spec"]["patch"]),
      patch_type_status(ValidatePatchTypes(GetPodMergeSchema(), patch.GetRoot())) {
  if (const Value value = object["spec"]["koordinatorPriority"]; value && !priority)
    throw std::invalid_argument("spec.koordinatorPriority must be an integer, got " + value.ToJson());
  const Value patch_root = patch.GetRoot();
  label_writes = ListLabelWrites(*this);
  may_remove_any_label =
      patch_root && std::ranges::any_of(std::array{patch_root, patch_root["metadata"], GetLabels(patch_root)},
                                        MayRemoveUnnamedMembers);
  final_qos_label = GetFinalLabelValue(*this, kQosLabel);
  final_priority_class_label = GetFinalLabelValue(*this, kPriorityClassLabel);
  const Value patched_name = patch_root["spec"]["priorityClassName"];
  final_priority_class_name = patched_name.Exists() ? patched_name.AsString() : priority_class;
}

bool Profile::MayWriteLabel(std::string_view key) const {
  return may_remove_any_label || std::ranges::contains(label_writes, key, &LabelWrite::key);
}

bool Profile::MayChangeLabels(Value pod_labels) const {
  return may_remove_any_label || std::ranges::any_of(label_writes, [&](const LabelWrite& write) {
           const Value label = pod_labels[write.key];
           return label.Exists() && write.value != label.AsString();
         });
}

}  // namespace usher::koordinator
