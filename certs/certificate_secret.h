#pragma once

#include "certs/credentials.h"
#include "cluster/api_client.h"

namespace usher {

// The Secret through which replicas share their Credentials. Methods throw ApiError on failure.
class CertificateSecret {
 public:
  static constexpr std::string_view kName = "usher-certificates";
  // Later formats must keep ca.crt, tls.crt and tls.key unchanged, so that an older usher can serve them.
  static constexpr int kFormatVersion = 1;

  // Reads the Secret in `namespace_name`. If it is missing, creates it empty, and its namespace too.
  CertificateSecret(ApiClient& client, const std::string& namespace_name, std::stop_token stop);

  const Credentials& GetCredentials() const { return credentials_; }
  // Returns the PEM certificates that the chart adds to the CA bundle while the certificate source changes.
  const std::string& GetAdditionalCas() const { return additional_cas_; }
  // Returns whether a newer usher wrote the Secret, in which case this one must not update it.
  bool HasNewerFormat() const { return has_newer_format_; }
  // Writes `credentials`. Returns false if the Secret has changed since it was read.
  bool StoreCredentials(Credentials credentials) const;

 private:
  ApiClient& client_;
  std::string path_;
  std::stop_token stop_;
  Credentials credentials_;
  std::string additional_cas_;
  std::string resource_version_;
  bool has_newer_format_ = false;
};

}  // namespace usher
