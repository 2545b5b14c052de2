#pragma once

#include <string_view>

#include "json/field_path.h"
#include "json/value.h"
#include "model/apimachinery/quantity.h"

namespace usher {

inline constexpr std::string_view kCpu = "cpu";
inline constexpr std::string_view kMemory = "memory";
inline constexpr std::string_view kNativeResources[] = {kCpu, kMemory};
inline constexpr std::string_view kRequests = "requests";
inline constexpr std::string_view kLimits = "limits";
inline constexpr std::string_view kContainers = "containers";
inline constexpr std::string_view kInitContainers = "initContainers";

inline Value GetLabels(Value object) { return object["metadata"]["labels"]; }
inline Value GetAnnotations(Value object) { return object["metadata"]["annotations"]; }
void SetLabel(MutableValue object, std::string_view key, std::string_view value);
void SetAnnotation(MutableValue object, std::string_view key, std::string_view value);
void RemoveAnnotation(MutableValue object, std::string_view key);

// Identifies a container of a pod by its list, kContainers or kInitContainers, and its index there.
struct ContainerIndex {
  FieldPath GetPath() const { return FieldPath("spec").Child(list_name).Index(index); }
  // Returns the path of `resource` in the container's `field_name`, which is kRequests or kLimits.
  FieldPath GetPath(std::string_view field_name, std::string_view resource) const {
    return GetPath().Child("resources").Child(field_name).Key(resource);
  }

  std::string_view list_name;
  size_t index;
};

// Calls `visit(container, ContainerIndex)` for each container in `list_name`. `Pod` is Value or MutableValue.
template <class Pod, class Visit>
void ForEachContainerIn(std::string_view list_name, Pod pod, const Visit& visit) {
  size_t index = 0;
  for (const Pod container : pod["spec"][list_name].GetItems())
    visit(container, ContainerIndex{list_name, index++});
}

// Calls `visit` for each init container, including sidecars, and then for each regular container.
template <class Pod, class Visit>
void ForEachContainer(Pod pod, const Visit& visit) {
  ForEachContainerIn(kInitContainers, pod, visit);
  ForEachContainerIn(kContainers, pod, visit);
}

// Return whether the requests or limits in `resources` have `name`, with any quantity or a non-zero one.
inline bool HasResource(Value resources, std::string_view name) {
  return resources[kRequests][name] || resources[kLimits][name];
}
bool HasNonZeroResource(Value resources, std::string_view name);
// Returns whether an init or regular container of `pod` has a non-zero request or limit of `name`.
bool AnyContainerHasResource(Value pod, std::string_view name);
// Returns whether spec.resources of `pod` has a request or a limit. An empty one counts as absent.
bool HasPodLevelResources(Value pod);

// Defaults the request of `name` to its limit, which the API server has not done for a patched container.
void DefaultRequestToLimit(MutableValue resources, std::string_view name);

inline bool IsSidecar(Value init_container) { return init_container["restartPolicy"].AsString() == "Always"; }

// Returns whether `pod` claims to be a kubelet's copy of a static pod. Any user can set this annotation.
bool HasMirrorAnnotation(Value pod);

// Returns the request or limit (`field_name`) of `resource` for all of `pod`: the pod-level quantity, or else
// the peak over the init sequence and the running containers. `read` parses each quantity.
Quantity ComputePodTotal(Value pod, std::string_view field_name, std::string_view resource,
                         Quantity (*read)(Value) = Quantity::FromJsonOrZero);
// Returns the request of `resource` that the scheduler reserves for `pod`: its total plus overhead.
Quantity ComputeEffectiveRequest(Value pod, std::string_view resource,
                                 Quantity (*read)(Value) = Quantity::FromJsonOrZero);

enum class KubeQos { kBestEffort, kBurstable, kGuaranteed };
// Returns the QoS class that the resources of `pod` imply, ignoring status.qosClass.
KubeQos ComputeKubeQos(Value pod);
// Returns status.qosClass of `pod` if it is set, and ComputeKubeQos(pod) otherwise.
KubeQos GetKubeQos(Value pod);

}  // namespace usher
