#include "controllers/quotas/quota_account.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "json/document.h"
#include "model/kubernetes/pod.h"

namespace usher::koordinator {

QuotaAccount::QuotaAccount(const QuotaUsage& quota, std::chrono::system_clock::time_point now)
    : resource_version_(quota.resource_version),
      new_expiry_seconds_(std::chrono::system_clock::to_time_t(now + kChargeLifetime)),
      usage_(quota.usage),
      max_usage_(quota.usage) {
  const Result<Document> recent = Document::Parse(quota.recent_charges);
  if (!recent) return;
  ResourceList usage_with_charges = usage_;
  for (const Value charge : recent->GetRoot()["charges"].GetMembers()) {
    const int64_t expiry_seconds = ParseInt64(charge.GetKey()).value_or(0);
    // The upper limit tolerates clock skew between replicas, but no charge that outlasts it.
    if (expiry_seconds <= new_expiry_seconds_ - kChargeLifetime.count() ||
        expiry_seconds > new_expiry_seconds_ + kChargeLifetime.count())
      continue;
    usage_with_charges += charges_by_expiry_[expiry_seconds] = ResourceList(charge);
  }
  // The usage may already include the charges, in which case the previous bound is the lower one.
  for (const auto& [resource, previous_bound] : ResourceList(recent->GetRoot()["maxUsage"])) {
    max_usage_.Set(resource,
                   std::max(usage_[resource], std::min(previous_bound, usage_with_charges[resource])));
  }
}

void QuotaAccount::AddCharge(const ResourceList& requests) {
  usage_ += requests;
  max_usage_ += requests;
  charges_by_expiry_[new_expiry_seconds_] += requests;
  is_modified_ = true;
}

std::string QuotaAccount::BuildPatch() const {
  std::vector<std::string> charges;
  charges.reserve(charges_by_expiry_.size());
  for (const auto& [expiry_seconds, requests] : charges_by_expiry_)
    charges.push_back(fmt::format(R"("{}":{})", expiry_seconds, requests.ToJson()));
  Document patch(Literal::MakeObject());
  const MutableValue root = patch.GetMutableRoot();
  root.EnsureObject("metadata").AddMember("resourceVersion", resource_version_);
  SetAnnotation(root, kQuotaUsageAnnotation, usage_.ToJson());
  SetAnnotation(
      root, kRecentChargesAnnotation,
      fmt::format(R"({{"maxUsage":{},"charges":{{{}}}}})", max_usage_.ToJson(), JoinStrings(charges, ",")));
  return root.ToJson();
}

}  // namespace usher::koordinator
