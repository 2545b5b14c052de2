#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "certs/issuer.h"

namespace usher {

// The PEM certificates and keys that replicas share. Any field may be empty or corrupt.
struct Credentials {
  bool operator==(const Credentials&) const = default;

  std::string ca_bundle;  // The current CA, then the previous CAs that are still trusted.
  std::string ca_key;
  KeyPair serving_pair;
};

struct RenewalPolicy {
  std::vector<std::string> hosts;
  std::chrono::seconds serving_lifetime = std::chrono::days(365);
  std::chrono::seconds ca_lifetime = std::chrono::days(3650);
};

// Returns the unexpired certificates of `pem`, re-encoded and without duplicates.
std::string NormalizeBundle(const std::string& pem, CertificateTime now);

// Returns `credentials` re-encoded, replacing each certificate that does not verify or is past two thirds of
// its lifetime. A new CA's bundle keeps the old CAs and `trusted_cas`, whose certificates other replicas may
// still serve.
Credentials RenewCredentials(Credentials credentials, const RenewalPolicy& policy,
                             const std::string& trusted_cas, CertificateTime now);

// Returns `credentials` with only the current CA. No replica may still serve a certificate of another CA.
Credentials RemovePreviousCas(Credentials credentials);

// Returns whether a client that trusts `bundle` accepts `serving` at `now`.
bool IsTrusted(const KeyPair& serving, const std::string& bundle, CertificateTime now);

}  // namespace usher
