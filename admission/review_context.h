#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "admission/request.h"
#include "admission/settings.h"
#include "cache/cache_reader.h"
#include "model/apimachinery/finding.h"

namespace usher {

// Everything that a review depends on besides its request and the stores. Only the last two fields change
// between runs.
struct ReviewInputs {
  std::chrono::system_clock::time_point now;
  uint64_t seed = 0;
  // The scopes whose plugins do not mutate, or nullopt if the webhook configurations are not listed yet.
  // Fixed once, so that no pod gets its profiles and then no translation.
  std::optional<handover::MutationScopeSet> yielded_scopes = handover::MutationScopeSet();
  bool always_apply_profiles = false;  // A profile with any non-zero probability is applied.
  bool is_simulated = false;  // The request comes from the admission simulator, so nothing is yielded.
  Value simulated_workload;   // The workload whose pod is simulated, which may not be stored yet; or absent.
  LiveReads live_reads;
  PeerView* peer_view = nullptr;  // Set while a WriteCoordinator runs the review.
};

class Pipeline;
namespace koordinator {
struct QuotaCharge;
}

struct ProfileUse {
  std::string name;
  bool applied;  // False if the profile matched, but its probability excluded the object.
};

// The result of the plugin `profiles` that the plugin `translation` reads.
struct ProfileMatch {
  bool any = false;
  bool skips_translation = false;
};

// One run of the plugins on one request: the inputs that hooks read, and the findings that they report.
class ReviewContext : public Findings, public CacheReader {
 public:
  ReviewContext(const Request& request, const ReviewInputs& inputs, const Pipeline& pipeline);

  // While the pipeline ratchets an update, `object` is the old object and `old_object` is absent. A rule
  // about the change therefore reports nothing in that run, and a rule that skips unchanged fields sees every
  // field.
  const Request& GetRequest() const { return request_; }
  const Settings& GetSettings() const { return settings_; }
  const Pipeline& GetPipeline() const { return pipeline_; }
  const ReviewInputs& GetInputs() const { return inputs_; }
  std::chrono::system_clock::time_point GetTime() const { return inputs_.now; }
  RuleMode GetRuleMode(const Rule& rule) const;

  // Returns whether an upstream webhook makes the mutations of `scope`. Throws CacheUnavailable if that is
  // not known yet.
  bool IsYielded(handover::MutationScope scope) const;

  // Returns a pseudorandom number from 0 to `bound` - 1, determined by the seed.
  uint64_t DrawRandomNumber(uint64_t bound);

  // Attributes later edits to `plugin`.
  void BeginPlugin(std::string_view plugin);
  // Attributes the current plugin's later edits to `source`, such as the name of a profile.
  void SetEditSource(std::string_view source) const;

  ProfileMatch& GetProfileMatch() { return profile_match_; }
  std::vector<ProfileUse>& GetProfileUses() { return profile_uses_; }
  std::shared_ptr<const koordinator::QuotaCharge>& GetQuotaCharge() { return quota_charge_; }

 private:
  const Request& request_;
  const ReviewInputs& inputs_;
  const Pipeline& pipeline_;
  const Settings& settings_;
  uint64_t random_state_;
  std::string_view plugin_;
  ProfileMatch profile_match_;
  std::vector<ProfileUse> profile_uses_;
  std::shared_ptr<const koordinator::QuotaCharge> quota_charge_;
};

}  // namespace usher
