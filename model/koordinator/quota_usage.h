#pragma once

#include <string>
#include <string_view>

#include "model/koordinator/quota.h"

namespace usher::koordinator {

// The requests of a quota's pods. Admission adds to it, and koord-scheduler recomputes it every second.
inline constexpr std::string_view kQuotaUsageAnnotation = "quota.scheduling.koordinator.sh/child-request";
// If not empty, replaces spec.max as the limit at admission.
inline constexpr std::string_view kQuotaAdmissionAnnotation = "quota.scheduling.koordinator.sh/admission";
// The charges that koord-scheduler may not have counted yet. See QuotaAccount.
inline constexpr std::string_view kRecentChargesAnnotation = "usher.internal/recent-charges";

// The fields of an ElasticQuota that are required to charge a pod to it.
struct QuotaUsage {
  explicit QuotaUsage(Value object);

  // Returns the limited resources of `requests` whose sum with `base_usage` exceeds the limit.
  ResourceList FindExceededRequests(const ResourceList& base_usage, const ResourceList& requests) const;

  std::string resource_version;
  ResourceList max;                       // Empty if Koordinator does not charge pods to this quota.
  ResourceList admission;                 // From kQuotaAdmissionAnnotation.
  ResourceList usage;                     // From kQuotaUsageAnnotation.
  std::string recent_charges;             // The value of kRecentChargesAnnotation.
  std::string_view malformed_annotation;  // The key of an annotation that cannot be parsed, or "".
};

// Returns the non-zero effective requests of `pod` for the resources in `quota.max`.
ResourceList ComputeQuotaRequests(Value pod, const QuotaUsage& quota);

}  // namespace usher::koordinator
