#include "controllers/handover_monitor.h"

#include <spdlog/spdlog.h>

namespace usher {
namespace {

// Returns the comma-separated names of the enabled plugins in `scope`.
std::string JoinPluginNames(const Pipeline& pipeline, handover::MutationScope scope) {
  std::vector<std::string_view> names;
  for (const Plugin* plugin : pipeline.GetEnabledPlugins()) {
    if (plugin->mutation_scope == scope) names.push_back(plugin->name);
  }
  return JoinStrings(names, ", ");
}

void LogHandover(const Pipeline& pipeline, const handover::MutationScopeDefinition& definition,
                 std::string_view configuration) {
  using handover::YieldPolicy;
  const std::string plugins = JoinPluginNames(pipeline, definition.scope);
  if (plugins.empty()) return;
  const auto& settings = pipeline.GetSettings().handover;
  const std::string_view system = GetSystemName(definition.system);
  const YieldPolicy policy = settings.GetPolicy(definition.system);
  const auto log = [&](spdlog::level::level_enum level, const std::string& consequence) {
    spdlog::log(level, "handover: {}'s mutating webhook for {} is {}; {}", system, definition.resource,
                configuration.empty() ? "gone" : fmt::format("registered in {}", configuration), consequence);
  };
  if (!configuration.empty() && policy == YieldPolicy::kNever) {
    log(spdlog::level::warn, fmt::format("--yield-to-{}=never, so both mutate", system));
  } else if (!configuration.empty()) {
    log(spdlog::level::info, "yielding " + plugins);
  } else if (policy == YieldPolicy::kAlways) {
    log(spdlog::level::warn, fmt::format("--yield-to-{}=always, so neither mutates", system));
  } else if (policy == YieldPolicy::kAuto) {
    const std::chrono::duration<double> delay = settings.takeover_delay;
    log(spdlog::level::info, fmt::format("taking over in {:g}s with {}", delay.count(), plugins));
  }
}

}  // namespace

HandoverMonitor::HandoverMonitor(Pipeline& pipeline, prometheus::Registry& registry) : pipeline_(pipeline) {
  handover::UpstreamWebhookStore* store = pipeline.FindUpstreamWebhookStore();
  if (store == nullptr) return;
  store->SetListener(std::bind_front(LogHandover, std::cref(pipeline)));
  auto& family = RegisterMetric<prometheus::Gauge>(registry, "usher_handover_yielding");
  for (const handover::MutationScopeDefinition& definition : handover::kMutationScopes) {
    if (JoinPluginNames(pipeline, definition.scope).empty()) continue;
    gauges_.emplace_back(definition.scope,
                         &family.Add({{"system", std::string(GetSystemName(definition.system))},
                                      {"resource", std::string(definition.resource)}}));
  }
}

void HandoverMonitor::UpdateMetrics() const {
  const auto yielded_scopes = pipeline_.FindYieldedScopes(std::chrono::steady_clock::now());
  // Before the webhook configurations are listed, usher mutates nothing in any scope.
  for (const auto& [scope, gauge] : gauges_)
    gauge->Set(!yielded_scopes || yielded_scopes->Contains(scope) ? 1 : 0);
}

}  // namespace usher
