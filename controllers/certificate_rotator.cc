#include "controllers/certificate_rotator.h"

#include <deque>

#include "certs/certificate.h"
#include "certs/certificate_secret.h"
#include "controllers/ca_bundle_injector.h"
#include "controllers/retry.h"
#include "model/kubernetes/resources.h"

namespace usher {

// Prevents a hot loop when another controller keeps overwriting caBundle.
constexpr std::chrono::milliseconds kMinReconcileInterval{100};
// The number of check periods for which a replaced CA stays trusted.
constexpr int kCaOverlapPeriodCount = 30;

CertificateRotator::CertificateRotator(ApiClient& client, Options options, ClusterMetrics& metrics,
                                       prometheus::Counter& errors)
    : client_(client), options_(std::move(options)), metrics_(metrics), errors_(errors) {}

void CertificateRotator::RunUntilStopped(const std::stop_token& stop) {
  ChangeNotifier notifier;
  NotifyingStore secret(GetSecretResource(), notifier, CertificateSecret::kName, options_.namespace_name);
  std::deque<NotifyingStore> configurations;
  std::vector<Store*> stores = {&secret};
  for (const ListOptions& options : options_.configurations) {
    if (options.is_watched)
      stores.push_back(&configurations.emplace_back(options.resource, notifier, options.name));
  }
  const ReflectorManager reflectors(client_, stores, metrics_);
  const auto reconcile = [&] { ReconcileCertificates(stop); };
  const auto on_error = [this] {
    injected_since_.reset();
    errors_.Increment();
  };
  for (uint64_t generation = 0; RetryWithBackoff("reconcile the certificates", stop, reconcile, on_error);) {
    SleepUnlessStopped(kMinReconcileInterval, stop);
    notifier.WaitForChange(generation, stop, MakeDeadline(options_.check_period));
  }
}

// Returns on a resourceVersion conflict; the conflicting write triggers the next reconcile.
void CertificateRotator::ReconcileCertificates(const std::stop_token& stop) {
  using enum CaBundleInjector::InjectionResult;
  // The configurations are read before the Secret, so that an old bundle never overwrites a newer one.
  const CaBundleInjector injector(client_, options_.configurations, stop);
  const CertificateSecret secret(client_, options_.namespace_name, stop);
  const CertificateTime now = GetCertificateTime();

  Credentials desired = secret.GetCredentials();
  if (!secret.HasNewerFormat()) {
    desired = RenewCredentials(desired, options_.policy, injector.GetTrustedCertificates(), now);
    if (desired.ca_bundle == ca_bundle_ && IsBundleInjectedFor(kCaOverlapPeriodCount))
      desired = RemovePreviousCas(desired);
    if (desired != secret.GetCredentials()) {
      if (!secret.StoreCredentials(desired)) return;
      spdlog::info("updated Secret {}", CertificateSecret::kName);
    }
  } else if (const auto pair = Certificate::VerifyKeyPair(desired.serving_pair, desired.ca_bundle, now)) {
    desired = {.ca_bundle = NormalizeBundle(desired.ca_bundle, now), .serving_pair = *pair};
  } else {
    throw std::runtime_error(
        fmt::format("Secret {} has a newer format and no valid certificate; delete it to regenerate it",
                    CertificateSecret::kName));
  }

  if (!IsTrusted(serving_pair_, desired.ca_bundle, now)) ServeKeyPair(desired.serving_pair);
  // The chart waits until each of its CAs is in caBundle, even an expired one.
  const std::string additional_cas = NormalizeBundle(secret.GetAdditionalCas(), CertificateTime::min());
  const auto injection = injector.InjectCaBundle(desired.ca_bundle + additional_cas);
  if (injection != kUnchanged || desired.ca_bundle != ca_bundle_) injected_since_.reset();
  if (injection == kConflict) return;
  if (injection == kInjected) spdlog::info("injected the caBundle");
  if (!injected_since_) injected_since_ = std::chrono::steady_clock::now();
  if (desired.serving_pair != serving_pair_ && IsBundleInjectedFor(1)) ServeKeyPair(desired.serving_pair);
  if (desired.ca_bundle != ca_bundle_) options_.on_ca_bundle(desired.ca_bundle);
  ca_bundle_ = desired.ca_bundle;
}

void CertificateRotator::ServeKeyPair(const KeyPair& pair) {
  options_.on_serving_pair(pair);
  serving_pair_ = pair;
  spdlog::info("serving the certificate in Secret {}", CertificateSecret::kName);
}

bool CertificateRotator::IsBundleInjectedFor(int period_count) const {
  return injected_since_ && Deadline::clock::now() - *injected_since_ >= options_.check_period * period_count;
}

}  // namespace usher
