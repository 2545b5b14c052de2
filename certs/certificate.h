#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "certs/issuer.h"

struct x509_st;

namespace usher {

// A parsed X.509 certificate.
class Certificate {
 public:
  // Returns the certificates in `pem` that parse, and skips all other text.
  static std::vector<Certificate> ParseBundle(const std::string& pem);
  // Returns the first certificate of `pair`, or an error if the key does not match or it is expired at `now`.
  static Result<Certificate> ValidateKeyPair(const KeyPair& pair, CertificateTime now);
  // Returns `pair` re-encoded, with only the certificates that link its first one to a certificate in
  // `bundle`. Returns nullopt if the API server would reject `pair` at `now`, host names aside.
  static std::optional<KeyPair> VerifyKeyPair(const KeyPair& pair, const std::string& bundle,
                                              CertificateTime now);

  CertificateTime GetNotBefore() const;
  CertificateTime GetNotAfter() const;
  // Returns the DNS names and IP addresses among the subject alternative names.
  std::vector<std::string> GetHosts() const;
  bool IsValidForHost(const std::string& host) const;
  bool IsIssuedBy(const Certificate& ca) const;
  std::string EncodePem() const;

 private:
  explicit Certificate(std::shared_ptr<x509_st> x509) : x509_(std::move(x509)) {}

  // Returns the PEM chain from the first of `certificates` up to this trust anchor, or nullopt if it is
  // invalid.
  std::optional<std::string> VerifyChain(const std::vector<Certificate>& certificates,
                                         CertificateTime now) const;

  std::shared_ptr<x509_st> x509_;
};

}  // namespace usher
