#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "cluster/url.h"
#include "controllers/kosmos/reconcile_context.h"
#include "json/document.h"
#include "model/kosmos/resources.h"

namespace usher::kosmos {
namespace {

// How a share differs from the stored status.actual.
enum class Direction { kDecrease, kMixedOrUnchanged, kIncrease };

Direction GetDirection(const Share& share) {
  const Amounts& stored = share.scale->stored_status.actual;
  const bool shrinks = std::ranges::any_of(kResources, [&](auto r) { return share.actual[r] < stored[r]; });
  const bool grows = std::ranges::any_of(kResources, [&](auto r) { return share.actual[r] > stored[r]; });
  if (shrinks == grows) return Direction::kMixedOrUnchanged;
  return shrinks ? Direction::kDecrease : Direction::kIncrease;
}

// Returns a JSON merge patch to `status`, in which null removes each unset field.
std::string BuildStatusPatch(const ScaleStatus& status) {
  Document document(Literal::MakeObject());
  const MutableValue patch = document.GetMutableRoot();
  const Literal null = Literal::MakeNull();
  const MutableValue labels = patch.EnsureObject("metadata").EnsureObject("labels");
  labels.SetMember(kNodeLabel, status.node_label ? Literal(*status.node_label) : null);
  for (const auto& [field, amounts] : {std::pair{"capped", status.capped}, {"actual", status.actual}}) {
    const MutableValue list =
        patch.EnsureObject("status").SetMember(field, amounts == Amounts() ? null : Literal::MakeObject());
    if (list.IsNull()) continue;
    for (const Resource resource : kResources) {
      const std::string quantity = FormatAmount(resource, amounts[resource]);
      list.SetMember(GetResourceName(resource), amounts[resource] == 0 ? null : Literal(quantity));
    }
  }
  return patch.ToJson();
}

void PatchPodScalesByDirection(Direction direction, const NodeShares& node, ReconcileContext& context) {
  std::vector<const Share*> stale_shares;
  std::vector<ReconcileContext::Patch> patches;
  for (const Share& share : node.shares) {
    if (GetDirection(share) != direction || share.scale->stored_status == node.GetDesiredStatus(share))
      continue;
    stale_shares.push_back(&share);
    patches.push_back({.action = "rebalance",
                       .path = BuildApiPath(GetPodScaleResource(), share.scale->GetNamespace(), share.name),
                       .content_type = "application/merge-patch+json",
                       .body = BuildStatusPatch(node.GetDesiredStatus(share)),
                       .resource_version = share.scale->resource_version});
  }
  const auto results = context.SendPatches(patches);
  for (const auto& [share, result] : std::views::zip(stale_shares, results)) {
    if (!result.status_changed || result.status != WriteBackoff::WriteStatus::kSucceeded) continue;
    context.RecordEvent(
        *share, Event::Type::kNormal, "Rebalanced",
        fmt::format("actual is now {} (it was {}; capped is {}) on {}", FormatAmounts(share->actual),
                    FormatAmounts(share->scale->stored_status.actual), FormatAmounts(share->capped),
                    node.node_name.empty() ? "no node" : "node " + node.node_name));
  }
}

}  // namespace

void RebalancePodScales(const NodeShares& node, ReconcileContext& context) {
  for (const Direction direction : {Direction::kDecrease, Direction::kMixedOrUnchanged, Direction::kIncrease})
    PatchPodScalesByDirection(direction, node, context);
}

}  // namespace usher::kosmos
