#pragma once

#include <functional>
#include <string_view>

#include "admission/review_result.h"
#include "cache/kinds/quota_usage_store.h"

namespace usher::koordinator {

inline constexpr std::string_view kQuotaAdmissionPluginName = "quota-admission";
inline constexpr Rule kQuotaAdmit{"quota.admit", Severity::kDeny,
                                  "A pod's requests exceed the remaining capacity of its ElasticQuota"};

// The requests that a pod adds to the usage of its ElasticQuota if it is admitted.
struct QuotaCharge {
  // Reports a finding of kQuotaAdmit with `message` to `findings`.
  void Report(std::string message, Findings& findings) const;
  // Reports each resource for which `usage` plus `requests` exceeds the limit in `current_quota`.
  void ValidateLimits(const QuotaUsage& current_quota, const ResourceList& usage, Findings& findings) const;

  QuotaUsageStore::ObjectPtr quota;  // The cached version.
  ResourceList requests;
  Severity severity;  // If kWarn, the pod is charged even if it exceeds a limit.
  bool is_dry_run;
};

// Returns whether `result` has a charge, and no denial other than those of kQuotaAdmit.
bool RequiresQuotaCharge(const ReviewResult& result);

// A review for which RequiresQuotaCharge is true. Its findings of kQuotaAdmit are based on the cache.
struct PendingCharge {
  ReviewResult result;
  Deadline deadline;
  // Receives `result`, with those findings based on the current usage. Called exactly once; must not throw.
  std::move_only_function<void(ReviewResult)> finish;
};

// Adds the requests of admitted pods to the usage of their ElasticQuotas.
class QuotaCharger {
 public:
  virtual ~QuotaCharger() = default;

  // Queues `charge` and returns at once. `charge.finish` runs on another thread. Thread-safe.
  virtual void Submit(PendingCharge charge) = 0;
};

}  // namespace usher::koordinator
