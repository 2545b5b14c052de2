#pragma once

#include <functional>
#include <string_view>

#include "model/kubernetes/pod.h"

namespace usher {

// The target of a resourceFieldRef to cpu or memory.
struct ResourceReference {
  Value container;
  std::string_view field_name;  // kRequests or kLimits.
  std::string_view resource;    // kCpu or kMemory.
};
using ReferenceResolver = std::function<Quantity(const ResourceReference&)>;

// Replaces each resourceFieldRef to cpu or memory in `pod` with the quantity that `resolve` returns, divided
// as the kubelet would. A variable gets a literal value, and a volume item a fieldRef to a new annotation.
// A reference that resolves to zero is unchanged.
void InlineResourceReferences(MutableValue pod, const ReferenceResolver& resolve);

}  // namespace usher
