#include <fmt/core.h>

#include "admission/hooks/podscale_hooks.h"
#include "admission/pipeline.h"
#include "cache/kinds/node_allocator.h"
#include "json/document.h"
#include "model/kubernetes/pod.h"
#include "mutators/kosmos/plugins.h"

namespace usher::kosmos {
namespace {

constexpr Rule kContended{"podscale.contended", Severity::kWarn,
                          "A PodScale gets less than its capped resources, because its node is contended"};
constexpr Rule kFloors{"podscale.floors", Severity::kWarn,
                       "A node's budget is less than the floors of its PodScales"};
constexpr Rule kUntracked{"podscale.untracked", Severity::kWarn,
                          "A PodScale gets no share, because its pod cannot be resized or has no node"};

void WriteAmounts(MutableValue status, std::string_view field, const Amounts& amounts) {
  Document list(Literal::MakeObject());
  for (const Resource resource : kResources) {
    if (amounts[resource] == 0) continue;
    list.GetMutableRoot().AddMember(GetResourceName(resource), FormatAmount(resource, amounts[resource]));
  }
  if (list.GetRoot().empty()) return status.RemoveMember(field);
  status.SetMember(field, list.GetRoot());
}

void WriteStatus(MutableValue object, const ScaleStatus& status) {
  WriteAmounts(object["status"], "capped", status.capped);
  WriteAmounts(object["status"], "actual", status.actual);
  if (status.node_label) return SetLabel(object, kNodeLabel, *status.node_label);
  object["metadata"]["labels"].RemoveMember(kNodeLabel);
}

std::string DescribeUntracked(const Share& share, std::string_view node_name) {
  using enum TrackingState;
  std::string cause = "the pod is not Guaranteed (every container needs cpu and memory with request = limit)";
  if (share.tracking == kNoPod) cause = "the pod does not exist";
  if (share.tracking == kUnscheduled) cause = "the pod has no node yet";
  if (share.tracking == kNoNode) cause = fmt::format("the pod's node {} does not exist", node_name);
  if (share.tracking == kFinished) cause = "the pod has finished";
  if (share.tracking == kPodLevelResources) cause = "a pod with spec.resources cannot be resized";
  return fmt::format(
      "{}, so status.actual of PodScale {} equals {}", cause, share.name,
      node_name.empty() ? "status.capped until the pod is scheduled" : "the container's request");
}

std::string_view DescribeFloorShortage(AllocationMode mode) {
  if (mode == AllocationMode::kAtFloors) return "no container grows or loses resources to another namespace";
  return mode == AllocationMode::kExhausted ? "each container keeps its request"
                                            : "it is shared in proportion to them";
}

void ReportReducedShare(ReviewContext& review, const NodeShares& node, const Share& share,
                        Resource resource) {
  const ResourcePool& pool = node.pools[resource];
  if (share.is_fixed[resource]) {
    review.Warn(
        kUntracked, FieldPath("spec.container"), share.scale->container,
        fmt::format("its resizePolicy for {0} is RestartContainer, so status.actual[{0}] equals its request; "
                    "use NotRequired to let usher resize it",
                    GetResourceName(resource)));
  }
  if (!share.HasClaim(resource) || pool.mode == AllocationMode::kUncontended) return;
  const auto format = [&](Int128 amount) { return FormatAmount(resource, amount); };
  const FieldPath path = FieldPath("status.actual").Key(GetResourceName(resource));
  if (share.actual[resource] < share.capped[resource]) {
    review.Warn(kContended, path, {},
                fmt::format("gets {} of the capped {}: the PodScales on node {} share a budget of {}",
                            format(share.actual[resource]), format(share.capped[resource]), node.node_name,
                            format(pool.budget)));
  }
  if (pool.mode == AllocationMode::kProportional) return;
  review.Warn(kFloors, path, {},
              fmt::format("the budget of {} on node {} is less than the floors of its PodScales, so {}; move "
                          "pods off the node, or lower minResources",
                          format(pool.budget), node.node_name, DescribeFloorShortage(pool.mode)));
}

void SetPodScaleStatus(const NodeAllocator& allocator, ReviewContext& review, MutableValue object) {
  // The CRD requires status, and its schema error would hide a denial from the validating webhook.
  object.EnsureObject("status");
  const auto scale = std::make_shared<const CachedObject<PodScale>>(object);
  if (scale->IsCrossNamespace()) return;
  const NodeShares node = allocator.CopyWithResizer(review.GetPipeline().IsEnabled(kResizerName))
                              .AllocateWithPodScale(scale, FindPod(review, allocator.pods, *scale));
  const Share* share = node.FindShare(scale->GetNamespace(), scale->id.GetName());
  if (share == nullptr) return;
  WriteStatus(object, node.GetDesiredStatus(*share));
  if (share->tracking != TrackingState::kTracked)
    review.Warn(kUntracked, FieldPath("spec.pod"), scale->GetPodName(),
                DescribeUntracked(*share, node.node_name));
  for (const Resource resource : kResources) ReportReducedShare(review, node, *share, resource);
}

}  // namespace

Plugin MakePodScaleSharesPlugin(PluginContext& context) {
  const auto allocator = NodeAllocator::RequireStores(context, context.GetSettings().kosmos);
  return {.name = kPodScaleSharesPluginName,
          .summary = "Sets a PodScale's status.capped from its SLA, and status.actual to its node share",
          .rules = {&kContended, &kFloors, &kUntracked},
          .hooks = {{.phase = Phase::kMutate,
                     .webhook = MakePodScaleWebhook(),
                     .rule = MakePodScaleRule(),
                     .mutate = std::bind_front(SetPodScaleStatus, allocator)}}};
}

}  // namespace usher::kosmos
