#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "admission/plugin_context.h"
#include "admission/review_result.h"
#include "cache/kinds/upstream_webhook_store.h"

namespace usher {

// The enabled plugins, in order, and the stores that they read. The const methods are thread-safe.
class Pipeline {
 public:
  // Throws std::invalid_argument if `settings` name an unknown plugin or rule.
  Pipeline(Settings settings, std::span<const PluginContext::Factory> factories);

  // Runs the hooks of `phase` on `request`. The result depends only on the arguments and the stores. A
  // mutating phase edits `request.object`.
  ReviewResult Run(Phase phase, const Request& request, const ReviewInputs& inputs) const;
  // Like Run, for a simulated request: skips the hooks whose webhook excludes the request's namespace,
  // ignores handover and audit mode, and leaves the edits in `request.object` without building a patch.
  ReviewResult Simulate(Phase phase, const Request& request, const ReviewInputs& inputs,
                        bool in_control_plane) const;

  // Returns the value of ReviewInputs::yielded_scopes for a request that arrives at `now`.
  std::optional<handover::MutationScopeSet> FindYieldedScopes(
      std::chrono::steady_clock::time_point now) const;
  // Returns the store that decides what is yielded, or nullptr in audit mode or without the plugin
  // `handover`.
  handover::UpstreamWebhookStore* FindUpstreamWebhookStore() { return upstream_webhooks_; }
  bool IsEnabled(std::string_view plugin_name) const;

  const Settings& GetSettings() const { return context_.GetSettings(); }
  const PluginContext& GetPluginContext() const { return context_; }
  // For a controller that requires the stores that its plugin has declared.
  StoreRegistry& GetStoreRegistry() { return context_; }
  const std::vector<Plugin>& GetAllPlugins() const { return all_plugins_; }
  const std::vector<const Plugin*>& GetEnabledPlugins() const { return plugins_; }
  // Returns the stores of the enabled plugins, without duplicates.
  const std::vector<Store*>& GetStores() const { return stores_; }
  // Returns whether the stores of pod mutation and of fail-closed pod validation have synced. Any other store
  // that has not synced fails only the reviews that read it.
  bool IsReady() const;

 private:
  struct Step {
    const Plugin* plugin;
    const Hook* hook;
  };

  struct Call {
    bool Matches(const Hook& hook) const;

    Phase phase;
    const Request& request;
    const ReviewInputs& inputs;
    bool writes_patch = false;  // The edits are sent to the API server.
    bool in_control_plane = false;
  };

  const std::vector<Step>& GetSteps(Phase phase) const { return steps_[std::to_underlying(phase)]; }
  ReviewResult RunEnforcing(const Call& call) const;
  ReviewResult RunAuditing(const Call& call) const;
  ReviewResult RunHooks(const Call& call) const;
  void RatchetExistingViolations(const Call& call, ReviewResult& result) const;

  PluginContext context_;
  std::vector<Plugin> all_plugins_;
  std::vector<const Plugin*> plugins_;
  std::array<std::vector<Step>, std::size(kEndpoints)> steps_;
  std::vector<Store*> stores_;
  handover::UpstreamWebhookStore* upstream_webhooks_ = nullptr;
};

}  // namespace usher
