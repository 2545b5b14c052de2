#include "cache/kinds/gpu_nodes.h"

#include "model/apimachinery/quantity.h"
#include "model/koordinator/names.h"
#include "model/koordinator/resources.h"
#include "model/kubernetes/resources.h"

namespace usher::koordinator {

GpuNode::GpuNode(Value node) {
  for (const std::string_view name : {kGpuCore, kGpuShared}) {
    if (!Quantity::FromJsonOrZero(node["status"]["allocatable"][name]).IsZero()) resource = name;
  }
}

GpuNodeStore::GpuNodeStore()
    : IndexedStore({.resource = GetNodeResource(), .required_crds = {GetProfileResource()}},
                   [](const CachedObject<GpuNode>& node) { return node.resource; }) {}

bool GpuNodeStore::HasGpusWithoutShares() const {
  return ListByIndex(kGpuShared)->empty() && !ListByIndex(kGpuCore)->empty();
}

}  // namespace usher::koordinator
