#include <algorithm>

#include "admission/hooks/late_hook.h"
#include "admission/hooks/pod_hooks.h"
#include "json/json_writer.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"
#include "mutators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

// koordlet sums every entry into the pod's cgroup, so init containers and mid resources are excluded.

bool HasBatchResource(Value list) { return list[kBatchCpu] || list[kBatchMemory]; }

// Appends `key` as the next member name of the unterminated object at the end of `json`.
void AppendKey(std::string& json, std::string_view key) {
  if (json.back() != '{') json += ',';
  AppendQuoted(json, key);
  json += ':';
}

// Appends the batch resources of `list`, if any. Resource names and quantities need no escaping.
void AppendBatchResources(std::string& json, Value list) {
  bool is_open = false;
  for (const std::string_view name : {kBatchCpu, kBatchMemory}) {
    const Value quantity = list[name];
    if (!quantity) continue;
    if (!is_open) AppendKey(json, list.GetKey());
    json.append(std::exchange(is_open, true) ? R"(,")" : R"({")", 2).append(name).append(R"(":")", 3);
    json.append(Quantity::FromJsonOrZero(quantity).ToString()) += '"';
  }
  if (is_open) json += '}';
}

// Sets the annotation to the bytes that Koordinator writes: compact, sorted keys, canonical
// quantities.
void SetExtendedResourceSpec(ReviewContext& /*review*/, MutableValue pod) {
  std::vector<std::pair<std::string_view, Value>> containers;
  for (const Value container : pod["spec"][kContainers].GetItems()) {
    const Value resources = container["resources"];
    if (HasBatchResource(resources[kLimits]) || HasBatchResource(resources[kRequests]))
      containers.emplace_back(container["name"].AsString(), resources);
  }
  if (containers.empty()) {
    if (GetAnnotations(pod)[kExtendedResourcesAnnotation].Exists())
      SetAnnotation(pod, kExtendedResourcesAnnotation, "{}");
    return;
  }
  std::ranges::sort(containers, {}, [](const auto& entry) { return entry.first; });
  std::string json;
  json.reserve(256 * containers.size());
  json += R"({"containers":{)";
  for (const auto& [name, resources] : containers) {
    AppendKey(json, name);
    json += '{';
    AppendBatchResources(json, resources[kLimits]);
    AppendBatchResources(json, resources[kRequests]);
    json += '}';
  }
  SetAnnotation(pod, kExtendedResourcesAnnotation, json += "}}");
}

}  // namespace

Plugin MakeExtendedResourceSpecPlugin(PluginContext& context) {
  return {.name = "extended-resource-spec",
          .summary = "Records a pod's batch resources in the annotation that koordlet reads",
          .mutation_scope = handover::MutationScope::kKoordinatorPods,
          .hooks = {MakePodMutationHook(context.GetSettings(), SetExtendedResourceSpec),
                    MakeLatePodMutationHook(context.GetSettings(), SetExtendedResourceSpec)}};
}

}  // namespace usher::koordinator
