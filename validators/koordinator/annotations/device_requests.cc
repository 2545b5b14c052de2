#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "model/koordinator/names.h"
#include "model/koordinator/replace_resources.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/annotations/checks.h"
#include "validators/koordinator/ratchet_key.h"
#include "validators/koordinator/scheduler_scope.h"

namespace usher::koordinator::annotations {
namespace {

constexpr std::string_view kNvidiaGpu = "nvidia.com/gpu";
constexpr std::string_view kAmdGpu = "amd.com/gpu";
constexpr std::string_view kDcuGpu = "dcu.com/gpu";
constexpr std::string_view kNpuCpu = "huawei.com/npu-cpu";
constexpr std::string_view kNpuDvpp = "huawei.com/npu-dvpp";
constexpr std::array<std::string_view, DeviceRequests::kResourceCount> kDeviceResources = {
    kNvidiaGpu,      kAmdGpu,  kDcuGpu, kGpu,     kGpuShared, kGpuCore, kGpuMemory,
    kGpuMemoryRatio, kNpuCore, kNpuCpu, kNpuDvpp, kRdma,      kFpga};

// Returns the index of `resource` in kDeviceResources, or kResourceCount if it is not a device resource.
constexpr size_t FindDeviceIndex(std::string_view resource) {
  return std::ranges::find(kDeviceResources, resource) - kDeviceResources.begin();
}

consteval uint32_t MakeMask(auto... resources) { return ((1U << FindDeviceIndex(resources)) | ...); }

constexpr uint32_t kNonGpuMask = MakeMask(kRdma, kFpga);
constexpr uint32_t kKoordinatorMask =
    kNonGpuMask | MakeMask(kGpu, kGpuShared, kGpuCore, kGpuMemory, kGpuMemoryRatio);
constexpr uint32_t kNpuSliceMask = MakeMask(kGpuShared, kNpuCore, kNpuCpu, kGpuMemory);

constexpr bool IsSupportedGpuMask(uint32_t mask) {
  constexpr uint32_t kExactMasks[] = {MakeMask(kNvidiaGpu), MakeMask(kAmdGpu), MakeMask(kDcuGpu),
                                      MakeMask(kGpu), MakeMask(kNpuCore, kGpuMemoryRatio)};
  const uint32_t memory_mask = mask & ~MakeMask(kGpuCore, kGpuShared);
  return std::ranges::contains(kExactMasks, mask) || memory_mask == MakeMask(kGpuMemory) ||
         memory_mask == MakeMask(kGpuMemoryRatio) || (mask & ~MakeMask(kNpuDvpp)) == kNpuSliceMask;
}

// Replaces each deprecated name in `requests` by the current one, unless `requests` has both.
void RenameDeprecatedRequests(MutableValue requests) {
  for (const auto& [old_name, new_name] : kRenamedResources) {
    if (!requests[old_name] || requests[new_name].Exists()) continue;
    requests.AddMember(new_name, requests[old_name]);
    requests.RemoveMember(old_name);
  }
}

// Calls `visit` with the requests of each container of `pod`, and with its overhead.
template <class Pod, class Visit>
void ForEachRequestList(Pod pod, const Visit& visit) {
  ForEachContainer(pod, [&](Pod container, ContainerIndex) { visit(container["resources"][kRequests]); });
  visit(pod["spec"]["overhead"]);
}

std::string FormatMask(uint32_t mask) {
  std::vector<std::string_view> names;
  for (size_t index = 0; index < kDeviceResources.size(); ++index) {
    if ((mask & (1U << index)) != 0) names.push_back(kDeviceResources[index]);
  }
  return JoinStrings(names, " + ");
}

}  // namespace

DeviceRequests::DeviceRequests(Value pod, bool has_replacements) {
  uint32_t present_mask = 0;
  bool has_deprecated_name = false;
  const auto add_names = [&](Value requests) {
    for (const Value request : requests.GetMembers()) {
      const std::string_view name = request.GetKey();
      if (name == kCpu || name == kMemory) continue;
      has_deprecated_name |= std::ranges::contains(kRenamedResources, name, &ResourceRename::old_name);
      if (const size_t index = FindDeviceIndex(name); index < kResourceCount) present_mask |= 1U << index;
    }
  };
  ForEachRequestList(pod, add_names);
  std::optional<Document> rewritten;
  if (has_deprecated_name || has_replacements) {
    const MutableValue copy = rewritten.emplace(Document::Fork(pod)).GetMutableRoot();
    ForEachRequestList(copy, RenameDeprecatedRequests);
    if (has_replacements) rewritten = ReplaceRequestedResources(copy);
    pod = rewritten->GetRoot();
    ForEachRequestList(pod, add_names);
  }
  if (present_mask == 0) return;
  for (size_t index = 0; index < kResourceCount; ++index) {
    if ((present_mask & (1U << index)) == 0) continue;
    counts_[index] = ComputeEffectiveRequest(pod, kDeviceResources[index]).ToUnits();
    if (counts_[index] > 0) requested_mask_ |= 1U << index;
  }
}

bool DeviceRequests::HasType(std::string_view type) const {
  if (type == "gpu") return (requested_mask_ & ~kNonGpuMask) != 0;
  if (type == "rdma") return (requested_mask_ & MakeMask(kRdma)) != 0;
  return type == "fpga" && (requested_mask_ & MakeMask(kFpga)) != 0;
}

void DeviceRequests::Validate(const PodView& view, const Settings& settings, Findings& findings) const {
  if (empty()) return;
  // Other schedulers have their own rules for the vendors' resources.
  if ((requested_mask_ & kKoordinatorMask) == 0 && !UsesKoordScheduler(view.pod, settings)) return;
  const auto get_count = [&](std::string_view resource) { return counts_[FindDeviceIndex(resource)]; };
  const auto make_path = [&] { return FieldPath(view.spec_path).Child("containers[*].resources.requests"); };
  const auto deny = [&](std::string_view resource, const std::string& expected) {
    findings.Deny(kDeviceRequest, make_path().Key(resource), Literal(get_count(resource)),
                  "the pod's total must be " + expected);
  };
  const auto require_percentage = [&](std::string_view resource) {
    const int64_t count = get_count(resource);
    if (count > 100 && count % 100 != 0) deny(resource, "at most 100, or a multiple of 100");
  };
  for (const std::string_view resource : {kGpu, kRdma, kFpga}) require_percentage(resource);

  const uint32_t gpu_mask = requested_mask_ & ~kNonGpuMask;
  if (gpu_mask != 0 && !IsSupportedGpuMask(gpu_mask)) {
    return findings.Deny(
        kDeviceRequest, make_path(), MakeRatchetKey({FormatMask(gpu_mask)}),
        "Unsupported value: " + FormatMask(gpu_mask) +
            ": request only one of nvidia.com/gpu, amd.com/gpu, dcu.com/gpu and koordinator.sh/gpu; or "
            "gpu-memory or gpu-memory-ratio, with optional gpu-core and gpu.shared; or npu-core with "
            "gpu-memory-ratio; or npu-core, npu-cpu, gpu-memory and gpu.shared, with optional npu-dvpp");
  }
  const int64_t shares = get_count(kGpuShared);
  if ((gpu_mask & kNpuSliceMask) == kNpuSliceMask) {
    if (shares != 1) deny(kGpuShared, "1 for a slice of an NPU");
    if (get_count(kNpuDvpp) > 100) deny(kNpuDvpp, "at most 100");
    return;
  }
  for (const std::string_view resource : {kGpuCore, kGpuMemoryRatio}) {
    if (shares <= 0) {
      require_percentage(resource);
    } else if (get_count(resource) % shares != 0 || get_count(resource) / shares > 100) {
      deny(resource, fmt::format("a multiple of {} ({}), and at most 100 per share", kGpuShared, shares));
    }
  }
}

}  // namespace usher::koordinator::annotations
