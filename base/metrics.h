#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/metric_type.h>
#include <prometheus/registry.h>

namespace usher {

struct MetricDefinition {
  std::string_view name;
  prometheus::MetricType type;
  std::string_view help;
};

// Returns the definition of every metric that usher exports, sorted by name.
constexpr std::span<const MetricDefinition> GetMetricDefinitions() {
  using enum prometheus::MetricType;
  static constexpr MetricDefinition kDefinitions[] = {
      {"usher_accept_errors_total", Counter, "Failed accept calls, such as at the file descriptor limit"},
      {"usher_bad_requests_total", Counter, "Requests without a valid AdmissionReview, by code"},
      {"usher_cache_age_seconds", Gauge, "Time since a cache last synced with the API server, by resource"},
      {"usher_cache_errors_total", Counter, "Failed lists and watches, by resource"},
      {"usher_cache_lists_total", Counter, "Completed lists that populated a cache, by resource"},
      {"usher_cache_unreadable_objects_total", Counter, "Objects skipped as unparsable, by resource"},
      {"usher_caller_lookups_total", Counter, "Lookups of a caller's address, by result"},
      {"usher_certificate_errors_total", Counter, "Failed attempts to load, renew or inject a certificate"},
      {"usher_certificate_expiry_timestamp_seconds", Gauge, "Expiry, by certificate (serving or authority)"},
      {"usher_connections", Gauge, "Open connections to the review port"},
      {"usher_connections_refused_total", Counter, "Connections closed because the caller is a tenant's pod"},
      {"usher_connections_shed_total", Counter, "Stalled or idle connections closed at the connection limit"},
      {"usher_findings_total", Counter, "Findings, by rule and action (deny, warn or would_deny)"},
      {"usher_handover_yielding", Gauge, "1 while usher yields to another webhook, by system and resource"},
      {"usher_live_reads_total", Counter, "API server reads that reviews waited for, by resource"},
      {"usher_podscale_leader", Gauge, "1 on the replica that runs the PodScale controllers"},
      {"usher_podscale_writes_total", Counter, "Writes of the PodScale controllers, by action and result"},
      {"usher_profile_applied_total", Counter, "Admitted objects that a profile was applied to, by profile"},
      {"usher_profile_matched_total", Counter, "Admitted objects that a profile matched, by profile"},
      {"usher_quota_writes_total", Counter, "Batches of pods charged to an ElasticQuota, by result"},
      {"usher_refused_requests_total", Counter, "Malformed, oversized or over-budget HTTP requests, by code"},
      {"usher_review_duration_seconds", Histogram, "Review latency including live reads, by endpoint"},
      {"usher_reviews_total", Counter, "Reviews, by endpoint, resource and outcome"},
      {"usher_tls_handshake_errors_total", Counter, "Failed TLS handshakes"},
  };
  return kDefinitions;
}

// A metric name. A literal that GetMetricDefinitions() does not list with the type of `Metric` fails to
// compile.
template <class Metric>
struct MetricName {
  consteval MetricName(const char* name) {
    for (const MetricDefinition& candidate : GetMetricDefinitions()) {
      if (candidate.name == name && candidate.type == Metric::metric_type) definition = &candidate;
    }
    if (definition == nullptr) throw std::invalid_argument("no metric has this name and type");
  }

  const MetricDefinition* definition = nullptr;
};

// Registers the metric `name` in `registry` and returns its family, which `registry` owns.
template <class Metric = prometheus::Counter>
prometheus::Family<Metric>& RegisterMetric(prometheus::Registry& registry,
                                           std::type_identity_t<MetricName<Metric>> name) {
  return prometheus::detail::Builder<Metric>()
      .Name(std::string(name.definition->name))
      .Help(std::string(name.definition->help))
      .Register(registry);
}

using CounterFamily = prometheus::Family<prometheus::Counter>;
using GaugeFamily = prometheus::Family<prometheus::Gauge>;

}  // namespace usher
