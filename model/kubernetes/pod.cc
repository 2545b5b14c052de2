#include "model/kubernetes/pod.h"

#include <algorithm>

namespace usher {

void SetLabel(MutableValue object, std::string_view key, std::string_view value) {
  object.EnsureObject("metadata").EnsureObject("labels").SetMember(key, value);
}

void SetAnnotation(MutableValue object, std::string_view key, std::string_view value) {
  object.EnsureObject("metadata").EnsureObject("annotations").SetMember(key, value);
}

void RemoveAnnotation(MutableValue object, std::string_view key) {
  object["metadata"]["annotations"].RemoveMember(key);
}

bool HasMirrorAnnotation(Value pod) { return GetAnnotations(pod)["kubernetes.io/config.mirror"].Exists(); }

bool HasNonZeroResource(Value resources, std::string_view name) {
  return !Quantity::FromJsonOrZero(resources[kRequests][name]).IsZero() ||
         !Quantity::FromJsonOrZero(resources[kLimits][name]).IsZero();
}

bool AnyContainerHasResource(Value pod, std::string_view name) {
  const auto has_resource = [&](Value container) { return HasNonZeroResource(container["resources"], name); };
  return std::ranges::any_of(pod["spec"][kContainers].GetItems(), has_resource) ||
         std::ranges::any_of(pod["spec"][kInitContainers].GetItems(), has_resource);
}

bool HasPodLevelResources(Value pod) {
  const Value resources = pod["spec"]["resources"];
  return !resources[kRequests].empty() || !resources[kLimits].empty();
}

void DefaultRequestToLimit(MutableValue resources, std::string_view name) {
  const Value limit = resources[kLimits][name];
  if (limit && !resources[kRequests][name]) resources.EnsureObject(kRequests).SetMember(name, limit);
}

Quantity ComputePodTotal(Value pod, std::string_view field_name, std::string_view resource,
                         Quantity (*read)(Value)) {
  const Value spec = pod["spec"];
  if (const Value pod_level = spec["resources"][field_name][resource]) return read(pod_level);
  const auto get_quantity = [&](Value container) {
    return read(container["resources"][field_name][resource]);
  };
  Quantity running;
  Quantity peak;
  for (const Value container : spec[kInitContainers].GetItems()) {
    const Quantity starting = running + get_quantity(container);
    if (IsSidecar(container)) running = starting;
    peak = std::max(peak, starting);
  }
  for (const Value container : spec[kContainers].GetItems()) running += get_quantity(container);
  return std::max(running, peak);
}

Quantity ComputeEffectiveRequest(Value pod, std::string_view resource, Quantity (*read)(Value)) {
  return ComputePodTotal(pod, kRequests, resource, read) + read(pod["spec"]["overhead"][resource]);
}

KubeQos ComputeKubeQos(Value pod) {
  bool is_best_effort = true;
  bool is_guaranteed = true;
  for (const std::string_view resource : {kCpu, kMemory}) {
    Quantity requests;
    Quantity limits;
    const auto add_resources = [&](Value resources) {
      const Quantity limit = std::max(Quantity::FromJsonOrZero(resources[kLimits][resource]), Quantity());
      requests += std::max(Quantity::FromJsonOrZero(resources[kRequests][resource]), Quantity());
      limits += limit;
      is_guaranteed = is_guaranteed && !limit.IsZero();
    };
    if (HasPodLevelResources(pod)) {
      add_resources(pod["spec"]["resources"]);
    } else {
      ForEachContainer(pod, [&](Value container, ContainerIndex) { add_resources(container["resources"]); });
    }
    is_best_effort = is_best_effort && requests.IsZero() && limits.IsZero();
    is_guaranteed = is_guaranteed && requests == limits;
  }
  if (is_best_effort) return KubeQos::kBestEffort;
  return is_guaranteed ? KubeQos::kGuaranteed : KubeQos::kBurstable;
}

KubeQos GetKubeQos(Value pod) {
  const std::string_view qos_class = pod["status"]["qosClass"].AsString();
  if (qos_class.empty()) return ComputeKubeQos(pod);
  if (qos_class == "BestEffort") return KubeQos::kBestEffort;
  return qos_class == "Guaranteed" ? KubeQos::kGuaranteed : KubeQos::kBurstable;
}

}  // namespace usher
