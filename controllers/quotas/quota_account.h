#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "model/koordinator/quota_usage.h"

namespace usher::koordinator {

// Accumulates the charges of one batch on one version of an ElasticQuota.
//
// koord-scheduler overwrites the usage without a precondition, which erases the charges of admitted pods that
// it has not observed yet. Each write therefore also stores the recent charges in kRecentChargesAnnotation:
// {"maxUsage": QUANTITIES, "charges": {"EXPIRY IN UNIX SECONDS": QUANTITIES}}.
class QuotaAccount {
 public:
  // A charge expires 2 to 3 s after it is made: later than koord-scheduler's next write, which counts the
  // pod, and within the default webhook timeout.
  static constexpr std::chrono::seconds kChargeLifetime{3};

  QuotaAccount(const QuotaUsage& quota, std::chrono::system_clock::time_point now);

  const ResourceList& GetUsage() const { return usage_; }
  // Returns the upper bound of the usage, which includes the charges that koord-scheduler may have erased.
  const ResourceList& GetMaxUsage() const { return max_usage_; }
  bool IsModified() const { return is_modified_; }

  void AddCharge(const ResourceList& requests);
  // Returns a JSON merge patch that stores the account, on condition that the quota has not changed.
  std::string BuildPatch() const;

 private:
  std::string resource_version_;
  int64_t new_expiry_seconds_;
  ResourceList usage_;
  ResourceList max_usage_;
  std::map<int64_t, ResourceList> charges_by_expiry_;
  bool is_modified_ = false;
};

}  // namespace usher::koordinator
