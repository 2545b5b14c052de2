#pragma once

#include <string_view>

namespace usher::katalyst {

inline constexpr std::string_view kQosLevelAnnotation = "katalyst.kubewharf.io/qos_level";
inline constexpr std::string_view kReclaimedCores = "reclaimed_cores";
inline constexpr std::string_view kSharedCores = "shared_cores";
inline constexpr std::string_view kDedicatedCores = "dedicated_cores";
inline constexpr std::string_view kSystemCores = "system_cores";
// In eviction order.
inline constexpr std::string_view kQosLevels[] = {kReclaimedCores, kSharedCores, kDedicatedCores,
                                                  kSystemCores};

inline constexpr std::string_view kReclaimedMilliCpu = "resource.katalyst.kubewharf.io/reclaimed_millicpu";
inline constexpr std::string_view kReclaimedMemory = "resource.katalyst.kubewharf.io/reclaimed_memory";

inline constexpr std::string_view kVpaEnableAnnotation = "vpa.katalyst.kubewharf.io/enable";
inline constexpr std::string_view kVpaNameAnnotation = "vpa.katalyst.kubewharf.io/name";
inline constexpr std::string_view kResizeAnnotation = "pod.kubernetes.io/resizeResources";
inline constexpr std::string_view kSpdEnableAnnotation = "spd.katalyst.kubewharf.io/enable";
inline constexpr std::string_view kSpdNameAnnotation = "spd.katalyst.kubewharf.io/name";

}  // namespace usher::katalyst
