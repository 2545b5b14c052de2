#include <algorithm>
#include <functional>
#include <ranges>

#include <fmt/core.h>

#include "cluster/url.h"
#include "controllers/kosmos/reconcile_context.h"
#include "json/document.h"
#include "model/kubernetes/resources.h"

namespace usher::kosmos {
namespace {

using WriteStatus = WriteBackoff::WriteStatus;

struct Resize {
  const Share* share;
  Amounts target;  // Zero for a resource that does not change.
  WriteStatus status = WriteStatus::kFailed;
};

// Returns the resizes of the tracked containers' resources for which compare(actual, current request) is
// true.
std::vector<Resize> ListResizes(const NodeShares& node, auto compare) {
  std::vector<Resize> resizes;
  for (const Share& share : node.shares) {
    Amounts target;
    for (const Resource resource : kResources) {
      if (compare(share.actual[resource], share.current_requests[resource]))
        target[resource] = share.actual[resource];
    }
    if (share.tracking == TrackingState::kTracked && target != Amounts()) resizes.push_back({&share, target});
  }
  return resizes;
}

std::string BuildResizePatch(std::string_view container_name, const Amounts& target) {
  Document document(Literal::MakeObject());
  const MutableValue spec = document.GetMutableRoot().EnsureObject("spec");
  const MutableValue container = spec.EnsureArray("containers").AppendItem(Literal::MakeObject());
  container.SetMember("name", container_name);
  for (const std::string_view field : {"requests", "limits"}) {
    const MutableValue list = container.EnsureObject("resources").EnsureObject(field);
    for (const Resource resource : kResources) {
      if (target[resource] != 0)
        list.SetMember(GetResourceName(resource), FormatAmount(resource, target[resource]));
    }
  }
  return document.GetRoot().ToJson();
}

// Sends `resizes` and sets the status of each.
void SendResizes(std::vector<Resize>& resizes, ReconcileContext& context) {
  std::vector<ReconcileContext::Patch> patches;
  for (const Resize& resize : resizes) {
    const PodScale& scale = *resize.share->scale;
    patches.push_back(
        {.action = "resize",
         .path = BuildApiPath(GetPodResource(), scale.GetNamespace(), scale.GetPodName()) + "/resize",
         .content_type = "application/strategic-merge-patch+json",
         .body = BuildResizePatch(scale.container, resize.target)});
  }
  const auto results = context.SendPatches(patches);
  for (const auto& [resize, result] : std::views::zip(resizes, results)) {
    resize.status = result.status;
    if (!result.status_changed || result.status != WriteStatus::kRejected) continue;
    const PodScale& scale = *resize.share->scale;
    context.RecordEvent(*resize.share, Event::Type::kWarning, "ResizeRefused",
                        fmt::format("container {} of pod {} cannot be resized to {}: {}", scale.container,
                                    scale.GetPodName(), FormatAmounts(resize.target), result.error_message));
  }
}

}  // namespace

void ResizeContainers(const NodeShares& node, ReconcileContext& context) {
  std::vector<Resize> decreases = ListResizes(node, std::less());
  SendResizes(decreases, context);
  std::vector<Resize> increases = ListResizes(node, std::greater());
  for (const Resize& decrease : decreases) {
    if (decrease.status == WriteStatus::kFailed) return;
    // A rejection may be permanent and must not block other pods. The kubelet defers a resize that does not
    // fit.
    if (decrease.status != WriteStatus::kRejected) continue;
    std::erase_if(increases, [&](const Resize& increase) { return increase.share == decrease.share; });
  }
  SendResizes(increases, context);
}

}  // namespace usher::kosmos
