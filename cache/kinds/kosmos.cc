#include "cache/kinds/kosmos.h"

#include "model/kosmos/resources.h"
#include "model/kubernetes/resources.h"

namespace usher::kosmos {
namespace {

constexpr size_t kMaxPodNameLength = 253;

}  // namespace

PodScaleStore::PodScaleStore()
    : IndexedStore({.resource = GetPodScaleResource()},
                   [](const CachedObject<PodScale>& scale) -> std::string_view { return scale.pod_key; }) {}

SlaStore::SlaStore() : IndexedStore({.resource = GetSlaResource()}, GetNamespaceKey) {}

ServiceStore::ServiceStore()
    : IndexedStore({.resource = GetServiceResource(), .required_crds = {GetSlaResource()}}, GetNamespaceKey) {
}

PodStore::PodStore()
    : IndexedStore({.resource = GetPodResource(), .required_crds = {GetPodScaleResource()}},
                   [](const CachedObject<PodRequests>& pod) { return pod.GetNodeName(); }) {}

NodeStore::NodeStore()
    : IndexedStore({.resource = GetNodeResource(), .required_crds = {GetPodScaleResource()}}) {}

PodStore::ObjectPtr FindPod(CacheReader& reader, const PodStore& pods, const PodScale& scale) {
  // The name becomes part of a URL, where an overlong one would fail the review instead of returning a 404.
  if (scale.IsCrossNamespace() || scale.GetPodName().size() > kMaxPodNameLength) return nullptr;
  return reader.Find(pods, scale.GetNamespace(), scale.GetPodName());
}

}  // namespace usher::kosmos
