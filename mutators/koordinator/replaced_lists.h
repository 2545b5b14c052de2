#pragma once

#include <string_view>

#include "model/apimachinery/finding.h"

namespace usher::koordinator {

inline constexpr Rule kProfileReplacesList{
    "profile.replaces-list", Severity::kWarn,
    "A profile's `patch` replaces a list that has no merge key, such as `tolerations`, and items are lost"};

// Warns if `list`, a descendant of `object`, has items that are not in `patch_list`, with which the profile
// `profile_name` is about to replace it.
void ReportLostListItems(Findings& findings, std::string_view profile_name, Value object, Value list,
                         Value patch_list);

}  // namespace usher::koordinator
