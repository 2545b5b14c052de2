#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "model/apimachinery/strategic_merge.h"
#include "model/koordinator/profile.h"
#include "validators/koordinator/profiles/checks.h"

namespace usher::koordinator::profiles {
namespace {

constexpr size_t kMaxPatchDepth = 64;  // Far deeper than any pod.
constexpr std::string_view kPatchDirective = "$patch";

// A merge stops at its first error and visits only the fields that the pod has, so this visits the whole
// patch. A `field` of nullptr means that the merge schema does not describe the value.
struct PatchValidator {
  void ValidateMap(Value map, const MergeField* field, const FieldPath& path, size_t depth) {
    if (depth > kMaxPatchDepth)
      return findings.Deny(kProfilePatch, path, {},
                           fmt::format("must not nest deeper than {} levels", kMaxPatchDepth));
    const Value directive = map[kPatchDirective];
    if (directive.AsString() == "delete") return;
    if (directive.Exists() && directive.AsString() != "replace")
      findings.Deny(kProfilePatch, path.Child(kPatchDirective), directive,
                    R"(must be "replace" or "delete")");
    const size_t finding_count = findings.GetAll().size();
    for (const Value member : map.GetMembers()) {
      const MergeField* child = field != nullptr ? field->FindField(member.GetKey()) : nullptr;
      if (member.IsObject()) ValidateMap(member, child, path.Child(member.GetKey()), depth + 1);
      if (child != nullptr && child->kind == MergeField::Kind::kKeyedList)
        ValidateKeyedList(member, *child, path.Child(member.GetKey()), depth + 1);
    }
    if (!directive.Exists() && findings.GetAll().size() == finding_count)
      ValidateDirectives(map, field, path);
  }

  void ValidateKeyedList(Value list, const MergeField& field, const FieldPath& path, size_t depth) {
    for (const auto& [index, item] : std::views::enumerate(list.GetItems())) {
      if (!item.IsObject() || item[kPatchDirective].AsString() == "replace") continue;
      if (!item[field.merge_key]) {
        findings.Deny(kProfilePatch, path.Index(index).Child(field.merge_key), {},
                      fmt::format("Required value: it is the merge key of {}", field.name));
      }
      ValidateMap(item, &field, path.Index(index), depth);
    }
  }

  // $retainKeys and $setElementOrder must be consistent with `map`, regardless of the merge target.
  void ValidateDirectives(Value map, const MergeField* field, const FieldPath& path) {
    if (std::ranges::none_of(map.GetMembers(), [](Value member) { return member.GetKey().starts_with('$'); }))
      return;
    Document target(Literal::MakeObject());
    const Status status =
        ApplyStrategicMergePatch(target.GetMutableRoot(), map, field != nullptr ? *field : MergeField{});
    if (!status) findings.Deny(kProfilePatch, path, {}, status.error());
  }

  Findings& findings;
};

}  // namespace

void ValidatePatch(Value patch, Findings& findings) {
  const FieldPath path("spec.patch");
  ValidatePatchTypes(patch, GetPodMergeSchema(), kProfilePatch, path, findings);
  PatchValidator{findings}.ValidateMap(patch, &GetPodMergeSchema(), path, 0);
  if (const Value namespace_name = patch["metadata"]["namespace"]) {
    findings.Warn(kProfilePatch, path.Child("metadata.namespace"), namespace_name,
                  "causes pods in every other namespace to be rejected; remove it");
  }
  const Value priority = patch["spec"]["priority"];
  const Value priority_class = patch["spec"]["priorityClassName"];
  if (priority.Exists() == priority_class.Exists()) return;
  const Value field = priority.Exists() ? priority : priority_class;
  findings.Warn(kProfilePatch, path.Child("spec").Child(field.GetKey()), field,
                "pods are rejected unless priority matches priorityClassName; set both in the patch, or use "
                "the profile's spec.priorityClassName");
}

}  // namespace usher::koordinator::profiles
