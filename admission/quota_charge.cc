#include "admission/quota_charge.h"

#include <algorithm>

#include <fmt/core.h>

namespace usher::koordinator {

void QuotaCharge::Report(std::string message, Findings& findings) const {
  findings.Report(kQuotaAdmit, severity, FieldPath::ForLabel(kQuotaNameLabel), quota->id.GetName(),
                  std::move(message));
}

void QuotaCharge::ValidateLimits(const QuotaUsage& current_quota, const ResourceList& usage,
                                 Findings& findings) const {
  const bool uses_max = current_quota.admission.empty();
  for (const auto& [resource, request] : current_quota.FindExceededRequests(usage, requests)) {
    Report(fmt::format("exceeded quota {} for {}: requested {}, used {}, limited to {} by {}; lower the "
                       "request, delete other pods or raise the limit",
                       quota->id.GetKey(), resource, request.ToString(), usage[resource].ToString(),
                       (uses_max ? current_quota.max : current_quota.admission)[resource].ToString(),
                       uses_max ? "spec.max" : kQuotaAdmissionAnnotation),
           findings);
  }
}

bool RequiresQuotaCharge(const ReviewResult& result) {
  return result.quota_charge != nullptr && result.read_requests.empty() &&
         std::ranges::none_of(result.findings, [](const Finding& finding) {
           return finding.severity == Severity::kDeny && finding.rule != &kQuotaAdmit;
         });
}

}  // namespace usher::koordinator
