#pragma once

#include <atomic>
#include <optional>

#include "certs/certificate_metrics.h"
#include "cli/serve/serve.h"
#include "controllers/certificate_rotator.h"
#include "server/tls.h"

namespace usher {

// Keeps the server's TLS configuration current: from files, from the shared Secret, or, if no webhook
// configuration calls usher, from a CA that lasts for this process.
class ServingCertificates {
 public:
  // `client` and `cluster_metrics` are nullptr without a cluster. Notifies `notifier` when the CA bundle
  // changes. Throws if a certificate file is invalid.
  ServingCertificates(const ServeOptions& options, ApiClient* client, ClusterMetrics* cluster_metrics,
                      ChangeNotifier& notifier, prometheus::Registry& registry);

  const ServerTls& GetServerTls() const { return tls_; }
  bool IsReady() const { return !rotator_ || ca_bundle_.load() != nullptr; }
  // Returns the CAs that clients must trust. Requires IsReady() and a certificate that usher issued.
  std::string GetCaBundle() const { return *ca_bundle_.load(); }
  // Call before shutdown, so that a Secret that an uninstall deletes is not recreated.
  void StopRotation() {
    if (rotator_) rotator_->RequestStop();
  }

 private:
  CertificateMetrics metrics_;
  ServerTls tls_{CreateCa()};  // An untrusted placeholder until a certificate is loaded.
  std::atomic<std::shared_ptr<const std::string>> ca_bundle_;
  std::vector<std::jthread> file_reloaders_;
  std::optional<CertificateRotator> rotator_;
};

}  // namespace usher
