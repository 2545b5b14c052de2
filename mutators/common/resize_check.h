#pragma once

#include <string>

#include "mutators/common/namespace_constraints.h"

namespace usher {

// Describes why the API server or usher would reject `resized_pod`, or returns "". `resized_pod` is a copy of
// the reviewed pod with new cpu and memory quantities; the call applies the API server's defaults to it.
std::string FindResizeViolation(ReviewContext& review, const ConstraintStores& stores,
                                MutableValue resized_pod);

}  // namespace usher
