#include "mutators/common/namespace_constraints.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.h"

namespace usher {
namespace {

// Appends to `obstacles` each constraint in `bounds` that translating `pod` would violate or bypass.
void AddLimitRangeObstacles(std::string_view range_name, const LimitRange::Bounds& bounds, Value pod,
                            const Tier* superseding_tier, std::vector<std::string>& obstacles) {
  if (const std::string constraints = bounds.DescribeNonZeroConstraints(); !constraints.empty()) {
    obstacles.push_back(
        fmt::format("LimitRange {} has {} for {} (remove the constraint, or use another namespace)",
                    range_name, constraints, bounds.resource));
  }
  const std::optional<Quantity>& max = bounds.per_container.max;
  if (!max) return;
  std::vector<FieldPath> paths;
  ForEachContainer(pod, [&](Value container, ContainerIndex index) {
    const Value resources = container["resources"];
    if (superseding_tier != nullptr &&
        HasResource(resources, superseding_tier->GetResourceName(bounds.resource)))
      return;
    for (const std::string_view field_name : {kLimits, kRequests}) {
      if (Quantity::FromJsonOrZero(resources[field_name][bounds.resource]) <= *max) continue;
      paths.push_back(index.GetPath(field_name, bounds.resource));
      break;
    }
  });
  if (paths.empty()) return;
  obstacles.push_back(fmt::format("LimitRange {} has a max of {} for {} (lower {})", range_name,
                                  max->ToString(), bounds.resource,
                                  FormatFirstAndCount(paths.front().ToString(), paths.size())));
}

void SetIfAbsent(MutableValue container, std::string_view field_name, std::string_view resource,
                 const Quantity& quantity) {
  if (!container.IsObject() || container["resources"][field_name][resource]) return;
  container.EnsureObject("resources").EnsureObject(field_name).SetMember(resource, quantity.ToString());
}

}  // namespace

std::vector<std::string> NamespaceConstraints::ListTranslationObstacles(Value pod,
                                                                        const Tier* superseding_tier) const {
  std::vector<std::string> obstacles;
  for (const auto& quota : *quotas_) {
    const std::string_view resource = quota->FindChargedResource(pod);
    if (resource.empty() && (!quota->ForbidsBestEffort(pod) || HasPodLevelResources(pod))) continue;
    obstacles.push_back(fmt::format(
        "ResourceQuota {} {}{} (add a scopeSelector that excludes the pod's PriorityClass)",
        quota->id.GetName(), resource.empty() ? "allows no BestEffort pods" : "counts ", resource));
  }
  for (const auto& range : *ranges_) {
    for (const LimitRange::Bounds& bounds : range->resource_bounds)
      AddLimitRangeObstacles(range->id.GetName(), bounds, pod, superseding_tier, obstacles);
  }
  return obstacles;
}

std::string NamespaceConstraints::FindViolation(Value pod) const {
  for (const auto& range : *ranges_) {
    for (const LimitRange::Bounds& bounds : range->resource_bounds) {
      if (const std::string violation = bounds.FindViolation(pod); !violation.empty())
        return fmt::format("{} in LimitRange {}", violation, range->id.GetName());
    }
  }
  for (const auto& quota : *quotas_) {
    if (const std::string_view resource = quota->FindOmittedResource(pod); !resource.empty())
      return fmt::format("ResourceQuota {} would require {} in every container", quota->id.GetName(),
                         resource);
  }
  return "";
}

bool NamespaceConstraints::IsAppliedDefault(const AppliedDefaults& applied, Value container,
                                            std::string_view field_name, std::string_view resource) const {
  const bool is_listed = applied.Contains(container["name"].AsString(), field_name, resource);
  if (!FindDefault(field_name, resource)) return is_listed;  // The store may lag behind the API server.
  const bool is_record_partial = ranges_->size() > 1 && !applied.empty();
  if (!is_listed && !is_record_partial) return false;
  const Quantity quantity = Quantity::FromJsonOrZero(container["resources"][field_name][resource]);
  return std::ranges::any_of(*ranges_, [&](const auto& range) {
    return range->GetBounds(resource).GetDefault(field_name) == quantity;
  });
}

void NamespaceConstraints::ApplyDefaults(MutableValue pod) const {
  for (const std::string_view resource : kNativeResources) {
    ForEachContainer(pod, [&](MutableValue container, ContainerIndex) {
      DefaultRequestToLimit(container["resources"], resource);
      for (const std::string_view field_name : {kRequests, kLimits}) {
        if (const auto quantity = FindDefault(field_name, resource))
          SetIfAbsent(container, field_name, resource, *quantity);
      }
    });
  }
}

void NamespaceConstraints::SuppressDefaults(MutableValue pod) const {
  for (const std::string_view resource : kNativeResources) {
    for (const std::string_view field_name : {kRequests, kLimits}) {
      if (!FindDefault(field_name, resource)) continue;
      ForEachContainer(pod, [&](MutableValue container, ContainerIndex) {
        if (!HasNonZeroResource(container["resources"], resource))
          SetIfAbsent(container, field_name, resource, Quantity());
      });
    }
  }
}

void NamespaceConstraints::ClearResource(MutableValue list, std::string_view resource) const {
  if (!HasDefault(resource)) return list.RemoveMember(resource);
  list.SetMember(resource, "0");
}

std::optional<Quantity> NamespaceConstraints::FindDefault(std::string_view field_name,
                                                          std::string_view resource) const {
  for (const auto& range : *ranges_) {
    if (const auto& quantity = range->GetBounds(resource).GetDefault(field_name)) return quantity;
  }
  return std::nullopt;
}

}  // namespace usher
