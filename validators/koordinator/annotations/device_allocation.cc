#include <ranges>

#include "admission/hooks/pod_hooks.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/annotations/checks.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/scheduler_scope.h"

namespace usher::koordinator {

void annotations::ValidateDeviceAllocation(const PodView& view, const Settings& settings,
                                           Findings& findings) {
  static const Schema kVirtualFunction =
      Schema::MakeStruct({{"minor", Schema::MakeInt64()}, {"busID", Schema::MakeString()}});
  static const Schema kSchema = Schema::MakeMap(Schema::MakeList(Schema::MakeStruct({
      {"minor", Schema::MakeInt32()},
      {"resources", Schema::MakeMap(Schema::MakeQuantity())},
      {"id", Schema::MakeString()},
      {"extension", Schema::MakeStruct({{"vfs", Schema::MakeList(kVirtualFunction)},
                                        {"gpuSharedResourceTemplate", Schema::MakeString()}})},
  })));
  const Value annotation = GetAnnotations(view.pod)["scheduling.koordinator.sh/device-allocated"];
  if (!annotation.Exists()) return;
  const DecodeResult allocation = view.DecodeAnnotation(annotation, kSchema, kDeviceAllocated, findings,
                                                        GetSchedulingSeverity(view.pod, settings));
  // koord-scheduler discards a malformed value before it dereferences any item.
  if (allocation.is_malformed) return;
  for (const Value devices : allocation.GetValue().GetMembers()) {
    for (const auto& [index, device] : std::views::enumerate(devices.GetItems())) {
      if (device) continue;
      findings.Deny(kDeviceAllocated, view.GetAnnotationPath(annotation).Key(devices.GetKey()).Index(index),
                    device, "would put koord-scheduler in a crash loop; remove the item");
    }
  }
}

Plugin MakeDeviceAllocationPlugin(PluginContext& context) {
  const auto validate = [](ReviewContext& review, Value pod) {
    const MetadataLayer layers[] = {{pod["metadata"], "metadata"}};
    annotations::ValidateDeviceAllocation({.pod = pod, .layers = layers}, review.GetSettings(), review);
  };
  return {
      .name = "device-allocation",
      .summary = "Validates the annotation `device-allocated`, which koord-scheduler reads from every pod",
      .rules = {&annotations::kDeviceAllocated},
      .hooks = {MakeStrictPodValidationHook(context.GetSettings(), kCreate | kUpdate, validate)}};
}

}  // namespace usher::koordinator
