#pragma once

#include <string_view>

namespace usher::koordinator {

inline constexpr std::string_view kAmplificationAnnotation =
    "node.koordinator.sh/resource-amplification-ratio";
inline constexpr std::string_view kRawAllocatableAnnotation = "node.koordinator.sh/raw-allocatable";

}  // namespace usher::koordinator
