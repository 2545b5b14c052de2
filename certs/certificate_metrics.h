#pragma once

#include "base/metrics.h"
#include "certs/certificate.h"

namespace usher {

struct CertificateMetrics {
  // Exports the expiry of the first certificate in `pem`, with the label `role` ("serving" or "authority").
  void SetExpiry(const std::string& role, const std::string& pem) const {
    const std::vector<Certificate> chain = Certificate::ParseBundle(pem);
    if (chain.empty()) return;
    const std::chrono::duration<double> expiry = chain.front().GetNotAfter().time_since_epoch();
    expiries.Add({{"certificate", role}}).Set(expiry.count());
  }

  prometheus::Registry& registry;
  GaugeFamily& expiries =
      RegisterMetric<prometheus::Gauge>(registry, "usher_certificate_expiry_timestamp_seconds");
  prometheus::Counter& errors = RegisterMetric(registry, "usher_certificate_errors_total").Add({});
};

}  // namespace usher
