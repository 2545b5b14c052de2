#pragma once

#include <array>
#include <string_view>

namespace usher::koordinator {

// Policies for which pods count towards a gang's minimum. A pod or the scheduler's configuration selects one.
inline constexpr std::array<std::string_view, 3> kGangMatchPolicies = {"only-waiting", "waiting-and-running",
                                                                       "once-satisfied"};

}  // namespace usher::koordinator
