#include "model/koordinator/quota_usage.h"

#include <algorithm>
#include <array>

#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"

namespace usher::koordinator {
namespace {

// Koordinator charges pods only to a quota whose spec.max has at least one of these resources.
constexpr auto kChargedResources = std::to_array<std::string_view>(
    {kCpu, kMemory, "ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage",
     kBatchCpu, kBatchMemory, kMidCpu, kMidMemory, kGpu, "nvidia.com/gpu", kGpuShared, kGpuMemoryRatio});

}  // namespace

QuotaUsage::QuotaUsage(Value object)
    : resource_version(object["metadata"]["resourceVersion"].AsString()),
      max(object["spec"]["max"]),
      recent_charges(GetAnnotations(object)[kRecentChargesAnnotation].AsString()) {
  if (std::ranges::none_of(kChargedResources, [&](std::string_view name) { return max.Has(name); })) max = {};
  const auto parse_annotation = [&](std::string_view key) {
    const std::string_view json = GetAnnotations(object)[key].AsString();
    const std::optional<ResourceList> list = json.empty() ? ResourceList() : ResourceList::Parse(json);
    if (!list) malformed_annotation = key;
    return list.value_or(ResourceList());
  };
  admission = parse_annotation(kQuotaAdmissionAnnotation);
  usage = parse_annotation(kQuotaUsageAnnotation);
}

ResourceList QuotaUsage::FindExceededRequests(const ResourceList& base_usage,
                                              const ResourceList& requests) const {
  ResourceList exceeded;
  for (const auto& [resource, request] : requests) {
    const std::optional<Quantity> limit = (admission.empty() ? max : admission).Find(resource);
    if (limit && base_usage[resource] + request > *limit) exceeded.Set(resource, request);
  }
  return exceeded;
}

ResourceList ComputeQuotaRequests(Value pod, const QuotaUsage& quota) {
  ResourceList requests;
  for (const auto& [resource, max] : quota.max) {
    const Quantity request = ComputeEffectiveRequest(pod, resource);
    if (request > Quantity()) requests.Set(resource, request);
  }
  return requests;
}

}  // namespace usher::koordinator
