// Validates the annotations that constrain which devices koord-scheduler allocates to a pod.

#include <ranges>

#include "validators/koordinator/annotations/checks.h"
#include "validators/koordinator/annotations/selector_schemas.h"

namespace usher::koordinator::annotations {
namespace {

constexpr std::string_view kDeviceTypes[] = {"gpu", "rdma", "fpga"};

void ValidateHintEntries(Value hints, const FieldPath& path, Findings& findings) {
  for (const Value hint : hints.GetMembers()) {
    const FieldPath hint_path = path.Key(hint.GetKey());
    const Literal type(hint.GetKey());
    if (!hint)
      findings.Deny(kDeviceHint, hint_path, hint, "would crash koord-scheduler; remove it, or use {}");
    ValidateEnum(type.GetValue(), kDeviceTypes, kDeviceHint, Severity::kWarn, hint_path, findings);
  }
}

void ValidateAllocateHint(const PodView& view, Value annotation, const DeviceRequests& devices,
                          Findings& findings) {
  static const Schema kHint = Schema::MakeStruct({
      {"selector", MakeValidSelectorSchema(kDeviceHint)},
      {"vfSelector", MakeValidSelectorSchema(kDeviceHint)},
      {"allocateStrategy", MakeWarningEnumSchema({"", "ApplyForAll", "RequestsAsCount"}, kDeviceHint)},
      {"exclusivePolicy", MakeWarningEnumSchema({"", "DeviceLevel", "PCIeLevel"}, kDeviceHint)},
      {"requiredTopologyScope",
       MakeWarningEnumSchema({"", "Device", "PCIe", "NUMANode", "Node"}, kDeviceHint)},
  });
  static const Schema kSchema = Schema::MakeMap(kHint).WithCheck(ValidateHintEntries);
  if (view.is_partial || !devices.empty()) {
    view.DecodeAnnotation(annotation, kSchema, kDeviceHint, findings);
  } else {
    findings.Warn(kDeviceHint, view.GetAnnotationPath(annotation), {},
                  "is ignored: the pod requests no device");
  }
}

void ValidateJointAllocation(const PodView& view, Value annotation, const DeviceRequests& devices,
                             Findings& findings) {
  static const Schema kSchema =
      Schema::MakeStruct({{"deviceTypes", Schema::MakeList(Schema::MakeString())},
                          {"requiredScope", MakeWarningEnumSchema({"", "SamePCIe"}, kDeviceJoint)}});
  const Severity severity = view.is_partial || !devices.empty() ? Severity::kDeny : Severity::kWarn;
  const DecodeResult joint = view.DecodeAnnotation(annotation, kSchema, kDeviceJoint, findings, severity);
  for (const auto& [index, type] : std::views::enumerate(joint.GetValue()["deviceTypes"].GetItems())) {
    if (devices.HasType(type.AsString())) continue;
    const FieldPath path = view.GetAnnotationPath(annotation).Child("deviceTypes").Index(index);
    if (view.is_partial) {
      ValidateEnum(type, kDeviceTypes, kDeviceJoint, Severity::kWarn, path, findings);
    } else {
      findings.Warn(kDeviceJoint, path, type,
                    "is ignored: the pod requests no device of this type; the types are gpu, rdma and fpga");
    }
  }
}

}  // namespace

void ValidateDeviceHints(const PodView& view, const SchedulingMetadata& metadata,
                         const DeviceRequests& devices, Findings& findings) {
  if (metadata.device_hint) ValidateAllocateHint(view, metadata.device_hint, devices, findings);
  if (metadata.device_joint) ValidateJointAllocation(view, metadata.device_joint, devices, findings);
  if (!metadata.gpu_partition) return;
  static const Schema kPartition = Schema::MakeStruct(
      {{"allocatePolicy", MakeWarningEnumSchema({"", "Restricted", "BestEffort"}, kDevicePartition)},
       {"ringBusBandwidth", Schema::MakeQuantity()}});
  const Severity severity = view.is_partial || devices.HasType("gpu") ? Severity::kDeny : Severity::kWarn;
  view.DecodeAnnotation(metadata.gpu_partition, kPartition, kDevicePartition, findings, severity);
}

}  // namespace usher::koordinator::annotations
