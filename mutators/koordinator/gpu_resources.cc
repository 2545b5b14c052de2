#include <algorithm>

#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/gpu_nodes.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"
#include "mutators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr int64_t kPercentPerGpu = 100;

bool HasGpuResource(Value list) {
  return std::ranges::any_of(list.GetMembers(), [](Value entry) { return entry.GetKey().starts_with(kGpu); });
}

// The API server requires the request of an extended resource to equal its limit.
void SetRequestAndLimit(MutableValue resources, std::string_view name, int64_t count) {
  const std::string text = Quantity(count).ToString();
  resources.EnsureObject(kRequests).SetMember(name, text);
  resources.EnsureObject(kLimits).SetMember(name, text);
}

bool SplitGpu(MutableValue resources) {
  const std::optional<Quantity> gpu = Quantity::FromJson(resources[kRequests][kGpu]);
  if (!gpu) return false;
  SetRequestAndLimit(resources, kGpuCore, gpu->ToUnits());
  SetRequestAndLimit(resources, kGpuMemoryRatio, gpu->ToUnits());
  resources[kRequests].RemoveMember(kGpu);
  resources[kLimits].RemoveMember(kGpu);
  return true;
}

bool AddShares(MutableValue resources) {
  const Value requests = resources[kRequests];
  const auto get_request = [&](std::string_view name) {
    return Quantity::FromJsonOrZero(requests[name]).ToUnits();
  };
  // koord-scheduler rejects gpu.shared without a GPU request, or together with an NPU core request.
  if (get_request(kGpuCore) == 0 && get_request(kGpuMemoryRatio) == 0 && get_request(kGpuMemory) == 0)
    return false;
  if (requests[kGpuShared] || get_request(kNpuCore) != 0) return false;
  const int64_t percent = get_request(requests[kGpuMemoryRatio] ? kGpuMemoryRatio : kGpuCore);
  const bool is_multi_gpu = percent > kPercentPerGpu && percent % kPercentPerGpu == 0;
  SetRequestAndLimit(resources, kGpuShared, is_multi_gpu ? percent / kPercentPerGpu : 1);
  return true;
}

// Splits kGpu in `container` and, if `should_add_shares()`, adds kGpuShared. Returns whether it did either.
template <class Predicate>
bool RewriteContainer(MutableValue container, const Predicate& should_add_shares) {
  const MutableValue resources = container["resources"];
  if (!HasGpuResource(resources[kLimits]) && !HasGpuResource(resources[kRequests])) return false;
  for (const std::string_view name : {kGpu, kGpuCore, kGpuMemory, kGpuMemoryRatio, kGpuShared, kNpuCore})
    DefaultRequestToLimit(resources, name);
  const bool is_split = SplitGpu(resources);
  return (should_add_shares() && AddShares(resources)) || is_split;
}

// `nodes` is null if --gpu-shares is true or false.
void RewriteGpuResources(const GpuNodeStore* nodes, ReviewContext& review, MutableValue pod) {
  const auto should_add_shares = [&] {
    return nodes != nullptr ? !nodes->HasGpusWithoutShares()
                            : review.GetSettings().koordinator.gpu_shares == GpuShares::kAlways;
  };
  bool changed = false;
  for (const MutableValue container : pod["spec"][kContainers].GetItems())
    changed |= RewriteContainer(container, should_add_shares);
  if (!changed) return;
  // koord-scheduler validates the pod's total requests, which must not mix split and unsplit resources.
  for (const MutableValue container : pod["spec"][kInitContainers].GetItems())
    RewriteContainer(container, should_add_shares);
}

}  // namespace

Plugin MakeGpuResourcesPlugin(PluginContext& context) {
  const bool is_auto = context.GetSettings().koordinator.gpu_shares == GpuShares::kAuto;
  const GpuNodeStore* nodes = is_auto ? &context.Require<GpuNodeStore>() : nullptr;
  return {.name = "gpu-resources",
          .summary = "Splits `koordinator.sh/gpu` into gpu-core and gpu-memory-ratio, and adds gpu.shared",
          .mutation_scope = handover::MutationScope::kKoordinatorPods,
          .hooks = {MakePodMutationHook(context.GetSettings(), std::bind_front(RewriteGpuResources, nodes))}};
}

}  // namespace usher::koordinator
