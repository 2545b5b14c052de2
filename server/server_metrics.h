#pragma once

#include "base/metrics.h"

namespace usher {

// Metrics of connections, and of requests that are rejected before they reach a handler.
struct ServerMetrics {
  prometheus::Registry& registry;
  prometheus::Gauge& open_connections =
      RegisterMetric<prometheus::Gauge>(registry, "usher_connections").Add({});
  prometheus::Counter& refused_connections =
      RegisterMetric(registry, "usher_connections_refused_total").Add({});
  prometheus::Counter& shed_connections = RegisterMetric(registry, "usher_connections_shed_total").Add({});
  prometheus::Counter& failed_handshakes =
      RegisterMetric(registry, "usher_tls_handshake_errors_total").Add({});
  prometheus::Counter& failed_accepts = RegisterMetric(registry, "usher_accept_errors_total").Add({});
  CounterFamily& rejected_requests = RegisterMetric(registry, "usher_refused_requests_total");
};

}  // namespace usher
