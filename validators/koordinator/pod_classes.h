#pragma once

#include <string>

#include "model/koordinator/classes.h"

namespace usher::koordinator {

// Returns the priority classes that `qos` requires, for a message, or "" if it allows `priority`.
std::string_view DescribeRequiredPriority(Qos qos, Priority priority);

// Returns a message suffix that names the profiles applied to `pod`, or "" if there are none.
std::string DescribeAppliedProfiles(Value pod);

}  // namespace usher::koordinator
