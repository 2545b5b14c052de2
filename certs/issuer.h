#pragma once

#include <chrono>
#include <span>
#include <string>

namespace usher {

using CertificateTime = std::chrono::sys_seconds;
inline CertificateTime GetCertificateTime() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

// Certificates are backdated by this duration, in case the API server's clock is behind.
inline constexpr std::chrono::hours kClockSkew{1};

// A certificate chain and its private key, in PEM.
struct KeyPair {
  bool operator==(const KeyPair&) const = default;

  std::string certificate;
  std::string key;
};

struct Validity {
  CertificateTime issue_time = GetCertificateTime();
  std::chrono::seconds lifetime = std::chrono::days(3650);
};

// Returns a new self-signed CA, or throws. All keys are ECDSA P-256, for fast handshakes: the API server
// never resumes a TLS session.
KeyPair CreateCa(const Validity& validity = {});
// Returns a new server certificate for `hosts` (DNS names or IP addresses), signed by `ca`, or throws.
KeyPair IssueServingCertificate(const KeyPair& ca, std::span<const std::string> hosts,
                                const Validity& validity = {});

}  // namespace usher
