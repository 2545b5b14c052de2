#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/core.h"
#include "model/common/tiers.h"
#include "model/koordinator/classes.h"
#include "validators/common/plugins.h"

namespace usher {
namespace {

constexpr Rule kTierMax{"translate.tier-max", Severity::kDeny,
                        "A batch, mid or reclaimed quantity exceeds the container `max` of a LimitRange. "
                        "Denies only batch and mid quantities, in a pod that a profile matches"};
constexpr Rule kTierInitContainers{
    "translate.init-containers", Severity::kWarn,
    "An init container or a sidecar of a batch pod does not fit in the limit that koordlet sets for the pod"};

// Returns whether a key of the requests or limits in `resources` has a domain, as every tier resource does.
bool HasQualifiedResource(Value resources) {
  const auto is_qualified = [](Value quantity) { return quantity.GetKey().contains('/'); };
  return std::ranges::any_of(resources[kRequests].GetMembers(), is_qualified) ||
         std::ranges::any_of(resources[kLimits].GetMembers(), is_qualified);
}

// Reports the limit, or else the request, of `tier` for `native_name` if it exceeds the max of a LimitRange.
void ValidateTierMax(ReviewContext& review, const LimitRangeStore& ranges, Value resources,
                     ContainerIndex index, const Tier& tier, std::string_view native_name) {
  const std::string_view tier_name = tier.GetResourceName(native_name);
  const std::string_view field_name = resources[kLimits][tier_name] ? kLimits : kRequests;
  const Value value = resources[field_name][tier_name];
  if (!value) return;
  const Request& request = review.GetRequest();
  const auto namespace_ranges = ranges.ListByIndex(request.namespace_name);
  for (const auto& range : *namespace_ranges) {
    const std::optional<Quantity>& max = range->GetBounds(native_name).per_container.max;
    if (!max || Tier::ToNativeQuantity(native_name, value) <= *max) continue;
    const bool denies =
        &tier != &kReclaimedTier && GetAnnotations(request.object)[koordinator::kProfilesAnnotation];
    return review.Report(
        kTierMax, denies ? Severity::kDeny : Severity::kWarn, index.GetPath(field_name, tier_name), value,
        fmt::format("must be at most {}, because LimitRange {} has a container max of {} for {}",
                    (native_name == kCpu ? max->ToMilliQuantity() : *max).ToString(), range->id.GetName(),
                    max->ToString(), native_name));
  }
}

// Returns the limit of `name` that koordlet sets on the cgroup of `pod`, or zero if it sets none.
Quantity ComputeKoordletLimit(Value pod, std::string_view name) {
  Quantity total;
  for (const Value container : pod["spec"][kContainers].GetItems()) {
    const Value resources = container["resources"];
    if (!HasResource(resources, kBatchTier.cpu) && !HasResource(resources, kBatchTier.memory)) continue;
    const Quantity limit = Quantity::FromJsonOrZero(resources[kLimits][name]);
    if (limit.IsZero()) return {};
    total += limit;
  }
  return total;
}

void ValidateInitContainers(ReviewContext& review, Value pod, std::string_view name) {
  const Quantity pod_limit = ComputeKoordletLimit(pod, name);
  if (pod_limit.IsZero()) return;
  ForEachContainerIn(kInitContainers, pod, [&](Value container, ContainerIndex index) {
    const std::string_view field_name = container["resources"][kLimits][name] ? kLimits : kRequests;
    const Value value = container["resources"][field_name][name];
    const bool is_sidecar = IsSidecar(container);
    if (Quantity::FromJsonOrZero(value) <= (is_sidecar ? Quantity() : pod_limit)) return;
    review.Warn(kTierInitContainers, index.GetPath(field_name, name), value,
                fmt::format("{} {}, the sum of spec.containers, to which koordlet limits the whole pod; {}",
                            is_sidecar ? "is not included in" : "exceeds", pod_limit.ToString(),
                            is_sidecar ? "move the sidecar to spec.containers"
                                       : "lower it, or raise the limit of a regular container"));
  });
}

void ValidateTierResources(const LimitRangeStore& ranges, ReviewContext& review, Value pod) {
  if (!pod["spec"][kInitContainers].empty() && koordinator::GetRawQos(pod) == koordinator::Qos::kBe) {
    for (const auto name : {kBatchTier.cpu, kBatchTier.memory}) ValidateInitContainers(review, pod, name);
  }
  if (review.GetSettings().koordinator.under_limits == koordinator::NamespaceLimitsPolicy::kTranslate) return;
  ForEachContainer(pod, [&](Value container, ContainerIndex index) {
    const Value resources = container["resources"];
    if (!HasQualifiedResource(resources)) return;
    for (const Tier* tier : kTiers) {
      for (const auto name : kNativeResources) ValidateTierMax(review, ranges, resources, index, *tier, name);
    }
  });
}

}  // namespace

Plugin MakeTierResourcesPlugin(PluginContext& context) {
  const auto ranges = std::cref(context.Require<LimitRangeStore>());
  return {.name = "tier-resources",
          .summary = "Validates a new pod's batch, mid and reclaimed quantities",
          .rules = {&kTierMax, &kTierInitContainers},
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate,
                                          std::bind_front(ValidateTierResources, ranges))}};
}

}  // namespace usher
