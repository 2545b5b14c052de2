#include "admission/pipeline.h"

#include <algorithm>
#include <unordered_set>

#include "admission/plugin_selection.h"
#include "json/document.h"
#include "json/json_patch.h"

namespace usher {
namespace {

bool IsDenial(const Finding& finding) { return finding.severity == Severity::kDeny; }

std::vector<Finding> ApplyRuleModes(ReviewContext& review) {
  std::vector<Finding> findings = review.TakeAll();
  std::erase_if(findings,
                [&](const Finding& finding) { return review.GetRuleMode(*finding.rule) == RuleMode::kOff; });
  for (Finding& finding : findings) {
    if (review.GetRuleMode(*finding.rule) == RuleMode::kWarn) finding.severity = Severity::kWarn;
  }
  return findings;
}

// Returns a key that is equal for the same violation in two versions of an object.
std::string GetRatchetKey(const Finding& finding) {
  return std::string(finding.rule->id) + '\n' + finding.invalid_value.GetJson() + '\n' +
         finding.path.ToStringWithoutIndices();
}

// Returns whether a pod that reaches `hook` before its stores sync would stay unmutated or be rejected.
// In audit mode every webhook fails open.
bool IsRequiredForReadiness(bool is_audit, const Hook& hook) {
  return hook.rule.resource == "pods" &&
         (hook.phase == Phase::kMutate || (hook.webhook.fails_closed && !is_audit));
}

void MoveToAuditResult(Phase phase, Value object, ReviewResult& result) {
  if (phase != Phase::kValidate && result.verdict == Verdict::kAllow) {
    for (Edit& edit : ListEdits(object)) result.audit.changed_paths.push_back(std::move(edit.pointer));
  }
  if (result.verdict == Verdict::kDeny) {
    std::ranges::copy_if(result.findings, std::back_inserter(result.audit.denials), IsDenial);
    std::erase_if(result.findings, IsDenial);
    result.verdict = Verdict::kAllow;
  }
}

}  // namespace

bool Pipeline::Call::Matches(const Hook& hook) const {
  if (!hook.rule.Matches(request)) return false;
  if (!inputs.is_simulated || request.namespace_name.empty()) return true;
  const Webhook& webhook = hook.webhook;
  if (webhook.skips_control_plane && in_control_plane) return false;
  return !std::ranges::contains(webhook.excluded_namespaces, request.namespace_name) &&
         (webhook.included_namespaces.empty() ||
          std::ranges::contains(webhook.included_namespaces, request.namespace_name));
}

Pipeline::Pipeline(Settings settings, std::span<const PluginContext::Factory> factories)
    : context_(std::move(settings)) {
  for (const PluginContext::Factory factory : factories) all_plugins_.push_back(context_.MakePlugin(factory));
  CheckRuleModes(all_plugins_, GetSettings());
  plugins_ = SelectPlugins(all_plugins_, GetSettings().plugins);
  for (const Plugin* plugin : plugins_) {
    for (const Hook& hook : plugin->hooks) steps_[std::to_underlying(hook.phase)].push_back({plugin, &hook});
    for (Store* store : plugin->stores) {
      if (!std::ranges::contains(stores_, store)) stores_.push_back(store);
    }
  }
  if (GetSettings().audit) return;
  for (Store* store : stores_) {
    if (auto* found = dynamic_cast<handover::UpstreamWebhookStore*>(store)) upstream_webhooks_ = found;
  }
}

std::optional<handover::MutationScopeSet> Pipeline::FindYieldedScopes(
    std::chrono::steady_clock::time_point now) const {
  return upstream_webhooks_ == nullptr ? handover::MutationScopeSet()
                                       : upstream_webhooks_->FindYieldedScopes(now);
}

bool Pipeline::IsEnabled(std::string_view plugin_name) const {
  return std::ranges::contains(plugins_, plugin_name, &Plugin::name);
}

bool Pipeline::IsReady() const {
  const auto is_pending = [](const Store* store) {
    return store->GetListOptions().is_watched && store->GetSyncState() == Store::SyncState::kPending;
  };
  return std::ranges::none_of(plugins_, [&](const Plugin* plugin) {
    return std::ranges::any_of(plugin->hooks, std::bind_front(IsRequiredForReadiness, GetSettings().audit)) &&
           std::ranges::any_of(plugin->stores, is_pending);
  });
}

ReviewResult Pipeline::Run(Phase phase, const Request& request, const ReviewInputs& inputs) const {
  if (GetSettings().audit) return RunAuditing({phase, request, inputs});
  return RunEnforcing({.phase = phase, .request = request, .inputs = inputs, .writes_patch = true});
}

ReviewResult Pipeline::Simulate(Phase phase, const Request& request, const ReviewInputs& inputs,
                                bool in_control_plane) const {
  return RunEnforcing({phase, request, inputs, /*writes_patch=*/false, in_control_plane});
}

ReviewResult Pipeline::RunAuditing(const Call& call) const {
  Request request = call.request;
  Document mutated;
  if (call.phase == Phase::kValidate && request.object.IsObject()) {
    // No patch was sent, so the validators get a copy with the mutations that enforce mode would have made.
    mutated = Document::Fork(request.object);
    request.object = mutated.GetMutableRoot();
    ReviewResult mutation = RunEnforcing({Phase::kMutate, request, call.inputs});
    if (mutation.verdict == Verdict::kReadRequired) return mutation;
  }
  ReviewResult result = RunEnforcing({call.phase, request, call.inputs});
  MoveToAuditResult(call.phase, request.object, result);
  return result;
}

ReviewResult Pipeline::RunEnforcing(const Call& call) const {
  ReviewResult result;
  try {
    result = RunHooks(call);
    if (call.phase == Phase::kValidate && call.request.operation == kUpdate)
      RatchetExistingViolations(call, result);
    if (!result.read_requests.empty()) {
      result.verdict = Verdict::kReadRequired;
    } else if (std::ranges::any_of(result.findings, IsDenial)) {
      result.verdict = Verdict::kDeny;
    } else if (call.writes_patch && call.phase != Phase::kValidate) {
      result.patch = BuildJsonPatch(call.request.object);
    }
    result.awaits_peer &= call.phase != Phase::kValidate || result.verdict == Verdict::kDeny;
  } catch (const std::exception& error) {
    result = {.verdict = Verdict::kFail, .failure_message = error.what()};
  }
  const std::vector<Step>& steps = GetSteps(call.phase);
  const auto first = std::ranges::find_if(steps, [&](const Step& step) { return call.Matches(*step.hook); });
  if (first != steps.end()) result.resource_rule = &first->hook->rule;
  return result;
}

ReviewResult Pipeline::RunHooks(const Call& call) const {
  const Request& request = call.request;
  ReviewContext review(request, call.inputs, *this);
  for (const auto& [plugin, hook] : GetSteps(call.phase)) {
    if (!call.Matches(*hook)) continue;
    if (call.phase == Phase::kValidate) {
      hook->validate(review, request.operation == kDelete ? request.old_object : request.object);
    } else if (!plugin->mutation_scope || !review.IsYielded(*plugin->mutation_scope)) {
      review.BeginPlugin(plugin->name);
      hook->mutate(review, request.object);
    }
  }
  return {.findings = ApplyRuleModes(review),
          .read_requests = std::move(review.GetReadRequests()),
          .quota_charge = std::move(review.GetQuotaCharge()),
          .profile_uses = std::move(review.GetProfileUses()),
          .awaits_peer = review.IsAwaitingPeer()};
}

// Turns a denial into a warning if the old object has the same violation, so that it can be edited and
// deleted.
void Pipeline::RatchetExistingViolations(const Call& call, ReviewResult& result) const {
  if (!result.read_requests.empty() || std::ranges::none_of(result.findings, IsDenial)) return;
  Request old_request = call.request;
  old_request.object = MutableValue(call.request.old_object.GetNode());
  old_request.old_object = Value();
  ReviewResult old_result =
      RunHooks({Phase::kValidate, old_request, call.inputs, false, call.in_control_plane});
  result.read_requests = std::move(old_result.read_requests);
  std::unordered_set<std::string> old_violations;
  for (const Finding& finding : old_result.findings) {
    if (IsDenial(finding)) old_violations.insert(GetRatchetKey(finding));
  }
  for (Finding& finding : result.findings) {
    if (old_violations.contains(GetRatchetKey(finding))) finding.severity = Severity::kWarn;
  }
}

}  // namespace usher
