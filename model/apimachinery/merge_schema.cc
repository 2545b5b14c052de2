#include "model/apimachinery/merge_schema.h"

#include <algorithm>
#include <ranges>

#include "model/apimachinery/quantity.h"

namespace usher {
namespace {

using enum MergeField::Kind;

constexpr MergeField kResources[] = {{"limits", kQuantityMap}, {"requests", kQuantityMap}};
constexpr MergeField kEnvVar[] = {{"name", kString}, {"value", kString}};
constexpr MergeField kPort[] = {{"containerPort", kInteger}};
constexpr MergeField kContainer[] = {
    {"name", kString},
    {"image", kString},
    {"resources", kStruct, {}, kResources},
    {"env", kKeyedList, "name", kEnvVar},
    {"ports", kKeyedList, "containerPort", kPort},
    {"volumeMounts", kKeyedList, "mountPath"},
    {"volumeDevices", kKeyedList, "devicePath"},
};
constexpr MergeField kMetadata[] = {
    {"labels", kStringMap},
    {"annotations", kStringMap},
    {"finalizers", kStringSet},
    {"ownerReferences", kKeyedList, "uid"},
};
constexpr MergeField kPodSpec[] = {
    {"containers", kKeyedList, "name", kContainer},
    {"initContainers", kKeyedList, "name", kContainer},
    {"ephemeralContainers", kKeyedList, "name", kContainer},
    {"volumes", kKeyedList, "name"},
    {"imagePullSecrets", kKeyedList, "name"},
    {"resourceClaims", kKeyedList, "name"},
    {"schedulingGates", kKeyedList, "name"},
    {"evictionResponders", kKeyedList, "name"},
    {"hostAliases", kKeyedList, "ip"},
    {"topologySpreadConstraints", kKeyedList, "topologyKey"},
    {"resources", kStruct, {}, kResources},
    {"overhead", kQuantityMap},
    {"nodeSelector", kStringMap},
    {"priority", kInteger},
    {"priorityClassName", kString},
    {"schedulerName", kString},
    {"terminationGracePeriodSeconds", kInteger},
};
// Omits status, which the API server discards on CREATE.
constexpr MergeField kPodFields[] = {{"metadata", kStruct, {}, kMetadata}, {"spec", kStruct, {}, kPodSpec}};
constexpr MergeField kPod = {"", kStruct, {}, kPodFields};

// Returns a description of the type that `kind` requires, or "" if `value` has that type.
std::string_view DescribeTypeMismatch(Value value, MergeField::Kind kind) {
  if (kind == kString) return value.IsString() ? "" : "a string";
  if (kind == kInteger) return value.AsInteger() ? "" : "an integer";
  if (kind == kQuantity) return Quantity::FromJson(value) ? "" : "a quantity";
  if (kind == kKeyedList || kind == kStringSet) return value.IsArray() ? "" : "a list";
  return value.IsObject() ? "" : "an object";
}

void ValidateFieldType(Value value, const MergeField& field, const Rule& rule, const FieldPath& path,
                       Findings& findings) {
  if (const std::string_view expected = DescribeTypeMismatch(value, field.kind); !expected.empty())
    return findings.Deny(rule, path, value, "must be " + std::string(expected));
  MergeField element{.kind = kString, .fields = field.fields};
  if (field.kind == kKeyedList) element.kind = kStruct;
  if (field.kind == kQuantityMap) element.kind = kQuantity;
  for (const auto [index, item] : std::views::enumerate(value.GetItems()))
    ValidateFieldType(item, element, rule, path.Index(index), findings);
  for (const Value member : value.GetMembers()) {
    if (!member || member.GetKey().starts_with('$')) continue;
    if (field.kind != kStruct) {
      ValidateFieldType(member, element, rule, path.Key(member.GetKey()), findings);
    } else if (const MergeField* child = field.FindField(member.GetKey())) {
      ValidateFieldType(member, *child, rule, path.Child(member.GetKey()), findings);
    }
  }
}

}  // namespace

const MergeField* MergeField::FindField(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &MergeField::name);
  return found == fields.end() ? nullptr : &*found;
}

const MergeField& GetPodMergeSchema() { return kPod; }

void ValidatePatchTypes(Value patch, const MergeField& schema, const Rule& rule, const FieldPath& path,
                        Findings& findings) {
  if (patch) ValidateFieldType(patch, schema, rule, path, findings);
}

}  // namespace usher
