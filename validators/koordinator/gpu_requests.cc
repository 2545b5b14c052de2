#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kGpuRule{"pod.gpu", Severity::kDeny, "A container's GPU requests are inconsistent"};

void ValidateGpuRequests(Value requests, ContainerIndex index, Findings& findings) {
  const auto get_count = [&](std::string_view name) {
    return Quantity::FromJsonOrZero(requests[name]).ToUnits();
  };
  const auto deny = [&](std::string_view name, std::string message) {
    findings.Deny(kGpuRule, index.GetPath(kRequests, name), requests[name], std::move(message));
  };
  if (requests[kGpu] && requests[kGpuShared])
    return deny(kGpu, fmt::format("may not be set together with {}", kGpuShared));
  if (const int64_t gpu = get_count(kGpu); requests[kGpu] && (gpu == 0 || (gpu > 100 && gpu % 100 != 0)))
    deny(kGpu, "must be from 1 to 100, or a multiple of 100");
  if (!requests[kGpuShared]) return;
  const int64_t shares = get_count(kGpuShared);
  if (shares == 0) deny(kGpuShared, "must be at least 1");
  if (get_count(kNpuCore) != 0) return;
  if ((get_count(kGpuMemory) == 0) == (get_count(kGpuMemoryRatio) == 0))
    deny(kGpuShared, fmt::format("requires exactly one of {} and {} above 0", kGpuMemory, kGpuMemoryRatio));
  for (const std::string_view name : {kGpuCore, kGpuMemoryRatio}) {
    if (shares > 0 && get_count(name) % shares != 0)
      deny(name, fmt::format("must be a multiple of {} ({})", kGpuShared, shares));
  }
}

}  // namespace

Plugin MakeGpuValidationPlugin(PluginContext& context) {
  const auto validate = [](ReviewContext& review, Value pod) {
    ForEachContainerIn(kContainers, pod, [&](Value container, ContainerIndex index) {
      ValidateGpuRequests(container["resources"][kRequests], index, review);
    });
  };
  return {.name = "gpu-validation",
          .summary = "Validates each container's GPU requests",
          .opt_in = true,
          .rules = {&kGpuRule},
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate | kUpdate, validate)}};
}

}  // namespace usher::koordinator
