#pragma once

#include <thread>

#include "certs/credentials.h"
#include "cluster/reflector_manager.h"

namespace usher {

// Renews the shared certificates, injects the CA bundle and serves the current key pair. Every replica runs a
// rotator; writes are conditional, so no leader is needed.
//
// A rotation fails no request: the new CA is added to the bundle, a replica serves the new certificate once
// that bundle has been in every configuration for one check period, and the old CA is removed much later.
class CertificateRotator {
 public:
  struct Options {
    std::string namespace_name;
    std::vector<ListOptions> configurations;
    RenewalPolicy policy;
    std::chrono::nanoseconds check_period;
    // The callbacks run on the rotator's thread, on each change. A call that throws is retried.
    std::function<void(const KeyPair&)> on_serving_pair;
    // Called once a certificate is served and every configuration has `bundle`.
    std::function<void(const std::string& bundle)> on_ca_bundle;
  };

  // Counts failed reconciles in `errors`.
  CertificateRotator(ApiClient& client, Options options, ClusterMetrics& metrics,
                     prometheus::Counter& errors);

  void RequestStop() { thread_.request_stop(); }

 private:
  void RunUntilStopped(const std::stop_token& stop);
  void ReconcileCertificates(const std::stop_token& stop);
  void ServeKeyPair(const KeyPair& pair);
  bool IsBundleInjectedFor(int period_count) const;

  ApiClient& client_;
  const Options options_;
  ClusterMetrics& metrics_;
  prometheus::Counter& errors_;
  KeyPair serving_pair_;
  std::string ca_bundle_;
  // Since when every reconcile has found ca_bundle_ in every configuration.
  std::optional<std::chrono::steady_clock::time_point> injected_since_;
  std::jthread thread_{std::bind_front(&CertificateRotator::RunUntilStopped, this)};
};

}  // namespace usher
