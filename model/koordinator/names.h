#pragma once

#include <string_view>

namespace usher::koordinator {

inline constexpr std::string_view kBatchCpu = "kubernetes.io/batch-cpu";
inline constexpr std::string_view kBatchMemory = "kubernetes.io/batch-memory";
inline constexpr std::string_view kMidCpu = "kubernetes.io/mid-cpu";
inline constexpr std::string_view kMidMemory = "kubernetes.io/mid-memory";

inline constexpr std::string_view kGpu = "koordinator.sh/gpu";
inline constexpr std::string_view kGpuCore = "koordinator.sh/gpu-core";
inline constexpr std::string_view kGpuMemory = "koordinator.sh/gpu-memory";
inline constexpr std::string_view kGpuMemoryRatio = "koordinator.sh/gpu-memory-ratio";
inline constexpr std::string_view kGpuShared = "koordinator.sh/gpu.shared";
inline constexpr std::string_view kRdma = "koordinator.sh/rdma";
inline constexpr std::string_view kFpga = "koordinator.sh/fpga";
inline constexpr std::string_view kNpuCore = "huawei.com/npu-core";

struct ResourceRename {
  std::string_view old_name;
  std::string_view new_name;
};
inline constexpr ResourceRename kRenamedResources[] = {
    {"koordinator.sh/batch-cpu", kBatchCpu},
    {"koordinator.sh/batch-memory", kBatchMemory},
    {"kubernetes.io/gpu", kGpu},
    {"kubernetes.io/gpu-core", kGpuCore},
    {"kubernetes.io/gpu-memory", kGpuMemory},
    {"kubernetes.io/gpu-memory-ratio", kGpuMemoryRatio},
    {"kubernetes.io/rdma", kRdma},
    {"kubernetes.io/fpga", kFpga},
};

inline constexpr std::string_view kExtendedResourcesAnnotation = "node.koordinator.sh/extended-resource-spec";
inline constexpr std::string_view kResourceSpecAnnotation = "scheduling.koordinator.sh/resource-spec";
inline constexpr std::string_view kReservePodAnnotation = "scheduling.koordinator.sh/reserve-pod";

// The value is {"NAME": {"generation": 3, "applied": true}}, with one member for each matching profile.
inline constexpr std::string_view kProfilesAnnotation = "usher.internal/profiles";

}  // namespace usher::koordinator
