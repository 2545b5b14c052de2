#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string_view>

#include "cache/indexed_store.h"
#include "cache/kinds/mutation_scope.h"

namespace usher::handover {

// The projection of a MutatingWebhookConfiguration: the scopes for which it registers an upstream webhook.
struct UpstreamWebhooks {
  explicit UpstreamWebhooks(Value configuration);
  bool IsSameAs(const UpstreamWebhooks& other) const { return scopes == other.scopes; }

  MutationScopeSet scopes;
};

// Tracks the mutation scopes that usher yields to Koordinator's and Katalyst's webhooks.
class UpstreamWebhookStore : public IndexedStore<UpstreamWebhooks> {
 public:
  using Clock = std::chrono::steady_clock;
  // Receives a scope and the name of the configuration that now registers it, or "" if none does any longer.
  using Listener = std::function<void(const MutationScopeDefinition&, std::string_view configuration_name)>;

  explicit UpstreamWebhookStore(const HandoverSettings& settings);

  // Returns the scopes that usher yields at `now`, or nullopt before the first LIST. Lock-free.
  std::optional<MutationScopeSet> FindYieldedScopes(Clock::time_point now) const;

  // Must be called before the store is filled. The writing thread calls `listener`.
  void SetListener(Listener listener) { listener_ = std::move(listener); }

  void Publish() override;

 private:
  struct ScopeState {
    bool is_registered = false;
    std::atomic<Clock::time_point> yielded_until;
  };

  const HandoverSettings settings_;
  std::array<ScopeState, kMutationScopes.size()> states_;  // In the order of kMutationScopes.
  Listener listener_;
};

}  // namespace usher::handover
