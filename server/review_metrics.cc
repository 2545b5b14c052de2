#include "server/review_metrics.h"

#include <utility>

namespace usher {

ReviewMetrics::ReviewMetrics(prometheus::Registry& registry, const Pipeline& pipeline)
    : findings_(RegisterMetric(registry, "usher_findings_total")),
      matched_(RegisterMetric(registry, "usher_profile_matched_total")),
      applied_(RegisterMetric(registry, "usher_profile_applied_total")),
      bad_requests_(RegisterMetric(registry, "usher_bad_requests_total")) {
  CounterFamily& reviews = RegisterMetric(registry, "usher_reviews_total");
  auto& durations = RegisterMetric<prometheus::Histogram>(registry, "usher_review_duration_seconds");
  const std::vector buckets = {25e-6, 50e-6, 1e-4, 2.5e-4, 1e-3, 5e-3, 0.025, 0.1, 0.5, 2.5};
  const bool audit = pipeline.GetSettings().audit;
  for (const Endpoint& endpoint : kEndpoints) {
    const std::string path(endpoint.path);
    PhaseSeries& series = phases_[std::to_underlying(endpoint.phase)];
    series.duration = &durations.Add({{"endpoint", path}}, buckets);
    const auto add_counters = [&](const ResourceRule* rule, const std::string& resource) {
      const auto add = [&](const char* outcome) {
        return &reviews.Add({{"endpoint", path}, {"resource", resource}, {"outcome", outcome}});
      };
      series.by_rule[rule] = {add("allow"), add("deny"), add("fail"), audit ? add("would_deny") : nullptr,
                              audit ? add("would_patch") : nullptr};
    };
    add_counters(nullptr, "other");
    for (const Plugin* plugin : pipeline.GetEnabledPlugins()) {
      for (const Hook& hook : plugin->hooks) {
        if (hook.phase != endpoint.phase) continue;
        const ResourceRule& rule = hook.rule;
        add_counters(&rule, rule.resource == "*" ? "*." + rule.group : rule.GetResourcePath());
      }
    }
  }
}

void ReviewMetrics::CountReview(Phase phase, const Request& request, const ReviewResult& result,
                                std::chrono::nanoseconds duration) {
  const PhaseSeries& series = phases_[std::to_underlying(phase)];
  series.duration->Observe(std::chrono::duration<double>(duration).count());
  const OutcomeCounters& counters = series.by_rule.at(result.resource_rule);
  const AuditResult& audit = result.audit;
  if (result.verdict == Verdict::kAllow && audit.empty()) counters.allow->Increment();
  if (!audit.denials.empty()) counters.would_deny->Increment();
  if (!audit.changed_paths.empty()) counters.would_patch->Increment();
  if (result.verdict == Verdict::kDeny) counters.deny->Increment();
  if (result.verdict == Verdict::kFail) counters.fail->Increment();
  const auto count_finding = [this](const Finding& finding, const char* action) {
    const std::pair<const Rule*, std::string_view> key(finding.rule, action);
    const auto add_series = [&](size_t /*series_count*/) {
      return std::pair(key, &findings_.Add({{"rule", std::string(finding.rule->id)}, {"action", action}}));
    };
    finding_series_.GetOrCreate(key, add_series)->Increment();
  };
  for (const Finding& finding : result.findings)
    count_finding(finding, finding.severity == Severity::kDeny ? "deny" : "warn");
  for (const Finding& denial : audit.denials) count_finding(denial, "would_deny");
  if (request.dry_run || result.verdict != Verdict::kAllow || !audit.denials.empty()) return;
  for (const ProfileUse& use : result.profile_uses) {
    const auto [matched, applied] = profile_series_.GetOrCreate(use.name, [&](size_t series_count) {
      const std::string name = series_count < kMaxProfileCount ? use.name : "(other)";
      return std::pair(name,
                       std::pair(&matched_.Add({{"profile", name}}), &applied_.Add({{"profile", name}})));
    });
    matched->Increment();
    if (use.applied && audit.empty()) applied->Increment();
  }
}

}  // namespace usher
