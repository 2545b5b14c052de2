#pragma once

#include <string_view>

#include "cache/indexed_store.h"

namespace usher::koordinator {

struct GpuNode {
  explicit GpuNode(Value node);
  bool IsSameAs(const GpuNode& other) const { return resource == other.resource; }

  std::string_view resource;  // kGpuShared if it is allocatable, else kGpuCore if that is, else "".
};

// Nodes, indexed by GpuNode::resource.
struct GpuNodeStore : IndexedStore<GpuNode> {
  GpuNodeStore();

  // Returns whether some node advertises gpu-core and none advertises gpu.shared.
  bool HasGpusWithoutShares() const;
};

}  // namespace usher::koordinator
