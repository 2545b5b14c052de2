#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "admission/review_context.h"
#include "cache/kinds/core.h"
#include "cache/store_registry.h"
#include "model/common/tiers.h"

namespace usher {

// The stores that NamespaceConstraints reads. Cheap to copy.
struct ConstraintStores {
  explicit ConstraintStores(StoreRegistry& stores)
      : ranges(stores.Require<LimitRangeStore>()), quotas(stores.Require<ResourceQuotaStore>()) {}

  const LimitRangeStore& ranges;
  const ResourceQuotaStore& quotas;
};

// The LimitRanges and ResourceQuotas in the namespace of a review's request. A parameter `resource` is kCpu
// or kMemory, and `field_name` is kRequests or kLimits.
class NamespaceConstraints {
 public:
  NamespaceConstraints(const ConstraintStores& stores, const ReviewContext& review)
      : ranges_(stores.ranges.ListByIndex(review.GetRequest().namespace_name)),
        quotas_(stores.quotas.ListByIndex(review.GetRequest().namespace_name)) {}

  // Returns a description and a fix for each constraint that translating `pod` would violate or bypass.
  // Ignores a native quantity if its container also has the resource of `superseding_tier`, unless null.
  std::vector<std::string> ListTranslationObstacles(Value pod, const Tier* superseding_tier) const;
  // Describes the first constraint for which the API server would reject `pod`, or returns "". Does not
  // compare the usage of a quota with its limit.
  std::string FindViolation(Value pod) const;

  bool HasDefault(std::string_view resource) const { return FindDefault(kRequests, resource).has_value(); }
  bool HasAnyDefault() const { return HasDefault(kCpu) || HasDefault(kMemory); }
  // Returns whether the quantity of `resource` in `field_name` of `container` is a default that the API
  // server applied, and that no mutation has changed since. `applied` is the record of the container's pod.
  bool IsAppliedDefault(const AppliedDefaults& applied, Value container, std::string_view field_name,
                        std::string_view resource) const;

  // Applies the defaults that the API server would apply to `pod` after a webhook.
  void ApplyDefaults(MutableValue pod) const;
  // Prevents that with zeros, in each container of `pod` that has no other quantity of the resource.
  void SuppressDefaults(MutableValue pod) const;
  // Removes `resource` from `list`, or sets it to zero if a LimitRange would otherwise reapply its default.
  void ClearResource(MutableValue list, std::string_view resource) const;

 private:
  std::optional<Quantity> FindDefault(std::string_view field_name, std::string_view resource) const;

  std::shared_ptr<const LimitRangeStore::ObjectList> ranges_;
  std::shared_ptr<const ResourceQuotaStore::ObjectList> quotas_;
};

}  // namespace usher
