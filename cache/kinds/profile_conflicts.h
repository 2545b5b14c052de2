#pragma once

#include <span>
#include <string>

#include "cache/kinds/core.h"
#include "cache/kinds/profiles.h"

namespace usher::koordinator {

// Returns a description of each QoS or priority class that one of `profiles` sets and another overrides, or
// "" if there is none. `profiles` must be sorted by name. Reads `classes` only to compare one profile's
// priorityClassName with another's priority class label.
std::string DescribeClassConflicts(std::span<const CachedProfile* const> profiles, CacheReader& reader,
                                   const PriorityClassStore& classes);

}  // namespace usher::koordinator
