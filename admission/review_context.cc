#include "admission/review_context.h"

#include "admission/pipeline.h"
#include "json/document.h"
#include "model/kubernetes/resources.h"

namespace usher {

ReviewContext::ReviewContext(const Request& request, const ReviewInputs& inputs, const Pipeline& pipeline)
    : CacheReader(inputs.live_reads, inputs.peer_view),
      request_(request),
      inputs_(inputs),
      pipeline_(pipeline),
      settings_(pipeline.GetSettings()),
      random_state_(inputs.seed) {}

RuleMode ReviewContext::GetRuleMode(const Rule& rule) const {
  const auto found = settings_.rule_modes.find(rule.id);
  return found == settings_.rule_modes.end() ? RuleMode::kEnforce : found->second;
}

bool ReviewContext::IsYielded(handover::MutationScope scope) const {
  if (inputs_.is_simulated) return false;
  if (!inputs_.yielded_scopes) throw StoreNotSynced(GetMutatingWebhookConfigurationResource());
  return inputs_.yielded_scopes->Contains(scope);
}

uint64_t ReviewContext::DrawRandomNumber(uint64_t bound) {
  if (inputs_.always_apply_profiles) return 0;
  // SplitMix64: unlike the standard engines, it needs no initialization and decorrelates adjacent seeds.
  uint64_t bits = random_state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return (bits ^ (bits >> 31)) % bound;
}

void ReviewContext::BeginPlugin(std::string_view plugin) {
  plugin_ = plugin;
  SetEditSource({});
}

void ReviewContext::SetEditSource(std::string_view source) const {
  Document::SetAuthor(request_.object, {plugin_, source});
}

}  // namespace usher
