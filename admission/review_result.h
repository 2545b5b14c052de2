#pragma once

#include <memory>
#include <string>
#include <vector>

#include "admission/plugin.h"

namespace usher {

enum class Verdict {
  kAllow,
  kDeny,          // A rule reported a denial.
  kReadRequired,  // The caller must execute `read_requests` and run the review again.
  kFail,          // An internal error; the webhook's failurePolicy decides.
};

// The denials and mutations that audit mode suppressed.
struct AuditResult {
  bool empty() const { return denials.empty() && changed_paths.empty(); }
  // Both return a comma-separated list, truncated to fit an audit annotation or a log line.
  std::string FormatDenyingRules() const;
  std::string FormatChangedFields() const;

  std::vector<Finding> denials;
  std::vector<std::string> changed_paths;  // JSON pointers only, because the values may be secret.
};

struct ReviewResult {
  // Returns the conflict domain of `read_requests` if they all read peers, or else nullptr.
  const ConflictDomain* FindRequiredDomain() const;

  Verdict verdict = Verdict::kAllow;
  std::vector<Finding> findings;  // With the rule modes applied.
  std::string patch;              // A JSON Patch, or "" for no change.
  std::vector<ReadRequest> read_requests;
  std::string failure_message;
  std::shared_ptr<const koordinator::QuotaCharge> quota_charge;  // For the server to write, or nullptr.
  std::vector<ProfileUse> profile_uses;
  const ResourceRule* resource_rule = nullptr;  // Of the first matching hook, or nullptr.
  AuditResult audit;
  bool awaits_peer = false;  // See CacheReader::AwaitPeer. In validation, only set with a denial.
};

// Returns the AdmissionReview response to `request`. The verdict of `result` must be kAllow or kDeny.
std::string WriteResponse(const Request& request, const ReviewResult& result);

}  // namespace usher
