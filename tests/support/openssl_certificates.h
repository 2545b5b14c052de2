#pragma once

#include <string>
#include <vector>

#include "certs/issuer.h"

namespace usher::test {

struct CertificateRequest {
  std::string common_name = "test";
  std::vector<std::string> extensions = {
      "basicConstraints=CA:TRUE"};  // In the syntax of `openssl req -addext`.
  std::vector<std::string> key_flags = {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"};
  const KeyPair* issuer = nullptr;  // nullptr for a self-signed certificate.
};

// Returns a certificate from the openssl program, for the kinds that usher does not issue. Throws on failure.
KeyPair CreateCertificate(const CertificateRequest& request);

}  // namespace usher::test
