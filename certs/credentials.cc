#include "certs/credentials.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "certs/certificate.h"

namespace usher {
namespace {

bool ShouldRenew(const Result<Certificate>& certificate, CertificateTime now) {
  if (!certificate || now < certificate->GetNotBefore()) return true;
  const CertificateTime issue_time = certificate->GetNotBefore() + kClockSkew;
  return (now - issue_time) * 3 >= (certificate->GetNotAfter() - issue_time) * 2;
}

// Returns the serving pair of `credentials` if it needs no renewal, or else a new one. Returns nullopt if the
// current CA is due for renewal, or cannot issue a certificate that verifies.
std::optional<KeyPair> RenewServingPair(const Credentials& credentials, const RenewalPolicy& policy,
                                        CertificateTime now) {
  const Result<Certificate> ca =
      Certificate::ValidateKeyPair({credentials.ca_bundle, credentials.ca_key}, now);
  if (ShouldRenew(ca, now) || !ca->IsIssuedBy(*ca)) return std::nullopt;
  const KeyPair ca_pair{ca->EncodePem(), credentials.ca_key};

  const Result<Certificate> serving = Certificate::ValidateKeyPair(credentials.serving_pair, now);
  // Replicas with different host names share the certificate, so existing names are kept.
  std::vector<std::string> hosts = serving ? serving->GetHosts() : std::vector<std::string>();
  const size_t old_host_count = hosts.size();
  for (const std::string& host : policy.hosts) {
    if (!serving || !serving->IsValidForHost(host)) hosts.push_back(host);
  }
  if (!ShouldRenew(serving, now) && hosts.size() == old_host_count) {
    if (auto pair = Certificate::VerifyKeyPair(credentials.serving_pair, ca_pair.certificate, now))
      return pair;
  }
  try {
    const Validity validity{now, std::min(policy.serving_lifetime, ca->GetNotAfter() - now)};
    return Certificate::VerifyKeyPair(IssueServingCertificate(ca_pair, hosts, validity), ca_pair.certificate,
                                      now);
  } catch (const std::runtime_error&) {
    return std::nullopt;  // For example, the CA's key cannot sign with SHA-256.
  }
}

}  // namespace

std::string NormalizeBundle(const std::string& pem, CertificateTime now) {
  std::string bundle;
  for (const Certificate& certificate : Certificate::ParseBundle(pem)) {
    const std::string text = certificate.EncodePem();
    if (certificate.GetNotAfter() > now && !bundle.contains(text)) bundle += text;
  }
  return bundle;
}

Credentials RenewCredentials(Credentials credentials, const RenewalPolicy& policy,
                             const std::string& trusted_cas, CertificateTime now) {
  credentials.ca_bundle = NormalizeBundle(credentials.ca_bundle, now);
  std::optional<KeyPair> serving_pair = RenewServingPair(credentials, policy, now);
  if (!serving_pair) {
    const KeyPair new_ca = CreateCa({now, policy.ca_lifetime});
    credentials.ca_bundle =
        new_ca.certificate + NormalizeBundle(trusted_cas + '\n' + credentials.ca_bundle, now);
    credentials.ca_key = new_ca.key;
    serving_pair = RenewServingPair(credentials, policy, now);
  }
  if (!serving_pair)
    throw std::runtime_error("cannot issue a certificate for " + JoinStrings(policy.hosts, ", "));
  credentials.serving_pair = *std::move(serving_pair);
  return credentials;
}

Credentials RemovePreviousCas(Credentials credentials) {
  const std::vector<Certificate> cas = Certificate::ParseBundle(credentials.ca_bundle);
  if (cas.size() > 1) credentials.ca_bundle = cas.front().EncodePem();
  return credentials;
}

bool IsTrusted(const KeyPair& serving, const std::string& bundle, CertificateTime now) {
  return Certificate::VerifyKeyPair(serving, bundle, now).has_value();
}

}  // namespace usher
