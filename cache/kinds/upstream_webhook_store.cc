#include "cache/kinds/upstream_webhook_store.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "model/kubernetes/resources.h"

namespace usher::handover {
namespace {

std::optional<System> FindSystem(std::string_view configuration, std::string_view webhook) {
  // Older charts name the pod webhook mpod.kb.io, a kubebuilder default that other projects also use.
  if (webhook.ends_with(".koordinator.sh") || configuration == "koordinator-mutating-webhook-configuration") {
    return System::kKoordinator;
  }
  if (webhook.ends_with(".katalyst.kubewharf.io")) return System::kKatalyst;
  return std::nullopt;
}

std::pair<std::string_view, std::string_view> SplitSubresource(std::string_view resource) {
  const size_t slash = resource.find('/');
  return {resource.substr(0, slash), slash == std::string_view::npos ? "" : resource.substr(slash + 1)};
}

// Returns whether the webhook rule `rule` matches `definition`. Each of these resources has only one version.
bool MatchesScope(Value rule, const MutationScopeDefinition& definition) {
  const auto matches = [](std::string_view pattern, std::string_view name) {
    return pattern == "*" || pattern == name;
  };
  const auto has_match = [&](std::string_view field, std::string_view name) {
    return std::ranges::any_of(rule[field].GetItems(),
                               [&](Value item) { return matches(item.AsString(), name); });
  };
  const auto expected = SplitSubresource(definition.resource);
  return has_match("apiGroups", definition.group) && has_match("operations", definition.operation) &&
         std::ranges::any_of(rule["resources"].GetItems(), [&](Value item) {
           const auto [resource, subresource] = SplitSubresource(item.AsString());
           return matches(resource, expected.first) && matches(subresource, expected.second);
         });
}

}  // namespace

UpstreamWebhooks::UpstreamWebhooks(Value configuration) {
  for (const Value webhook : configuration["webhooks"].GetItems()) {
    const std::optional<System> system =
        FindSystem(configuration["metadata"]["name"].AsString(), webhook["name"].AsString());
    for (const Value rule : webhook["rules"].GetItems()) {
      for (const MutationScopeDefinition& definition : kMutationScopes) {
        if (definition.system == system && MatchesScope(rule, definition)) scopes.Insert(definition.scope);
      }
    }
  }
}

UpstreamWebhookStore::UpstreamWebhookStore(const HandoverSettings& settings)
    : IndexedStore({.resource = GetMutatingWebhookConfigurationResource()}), settings_(settings) {
  for (const auto& [definition, state] : std::views::zip(kMutationScopes, states_)) {
    const bool always_yields = settings_.GetPolicy(definition.system) == YieldPolicy::kAlways;
    state.yielded_until = always_yields ? Clock::time_point::max() : Clock::time_point::min();
  }
}

std::optional<MutationScopeSet> UpstreamWebhookStore::FindYieldedScopes(Clock::time_point now) const {
  if (GetSyncState() == SyncState::kPending) return std::nullopt;
  MutationScopeSet yielded_scopes;
  for (const auto& [definition, state] : std::views::zip(kMutationScopes, states_)) {
    if (now < state.yielded_until.load()) yielded_scopes.Insert(definition.scope);
  }
  return yielded_scopes;
}

void UpstreamWebhookStore::Publish() {
  const ObjectList configurations = CopyObjects();
  for (const auto& [definition, state] : std::views::zip(kMutationScopes, states_)) {
    const auto configuration = std::ranges::find_if(configurations, [&](const ObjectPtr& candidate) {
      return candidate->scopes.Contains(definition.scope);
    });
    const bool is_registered = configuration != configurations.end();
    if (std::exchange(state.is_registered, is_registered) == is_registered) continue;
    if (settings_.GetPolicy(definition.system) == YieldPolicy::kAuto) {
      state.yielded_until =
          is_registered ? Clock::time_point::max() : Clock::now() + settings_.takeover_delay;
    }
    if (listener_) listener_(definition, is_registered ? (*configuration)->id.GetName() : "");
  }
}

}  // namespace usher::handover
