#include "certs/certificate.h"

#include <algorithm>
#include <ctime>
#include <format>

#include <arpa/inet.h>
#include <openssl/x509v3.h>

#include "base/pem.h"
#include "certs/openssl.h"

namespace usher {
namespace {

CertificateTime ParseAsn1Time(const ASN1_TIME* time) {
  std::tm fields{};
  if (ASN1_TIME_to_tm(time, &fields) != 1) return {};
  return CertificateTime(std::chrono::seconds(timegm(&fields)));
}

std::string_view GetAsn1Bytes(const ASN1_STRING* text) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
          static_cast<size_t>(ASN1_STRING_length(text))};
}

// Returns whether Go's TLS client supports the public key of `x509`.
bool HasSupportedKey(const X509* x509) {
  const EVP_PKEY* key = X509_get0_pubkey(x509);
  if (EVP_PKEY_is_a(key, "RSA") == 1 || EVP_PKEY_is_a(key, "ED25519") == 1) return true;
  constexpr std::string_view kCurves[] = {SN_X9_62_prime256v1, SN_secp384r1, SN_secp521r1};
  char curve[64] = "";
  EVP_PKEY_get_group_name(key, curve, sizeof curve, nullptr);
  return std::ranges::contains(kCurves, std::string_view(curve));
}

std::string EncodeX509(const X509* x509) {
  return openssl::WritePem([x509](BIO* out) { return PEM_write_bio_X509(out, x509); });
}

}  // namespace

std::vector<Certificate> Certificate::ParseBundle(const std::string& pem) {
  std::vector<Certificate> certificates;
  for (const std::string& block : SplitPemCertificates(pem)) {
    const auto input = openssl::CreateMemoryBio(block);
    if (X509* x509 = PEM_read_bio_X509(input.get(), nullptr, openssl::RejectPassphrasePrompt, nullptr))
      certificates.push_back(Certificate({x509, X509_free}));
  }
  ERR_clear_error();
  return certificates;
}

Result<Certificate> Certificate::ValidateKeyPair(const KeyPair& pair, CertificateTime now) {
  const std::vector<Certificate> chain = ParseBundle(pair.certificate);
  if (chain.empty()) return Error{"no PEM certificate found"};
  const Certificate& leaf = chain.front();
  const auto key = openssl::ReadPrivateKey(pair.key);
  const bool key_matches = key != nullptr && X509_check_private_key(leaf.x509_.get(), key.get()) == 1;
  ERR_clear_error();
  if (key == nullptr) return Error{"no unencrypted PEM key found"};
  if (!key_matches) return Error{"the private key does not match the certificate"};
  if (leaf.GetNotAfter() <= now)
    return Error{std::format("the certificate expired at {:%FT%TZ}", leaf.GetNotAfter())};
  return leaf;
}

std::optional<KeyPair> Certificate::VerifyKeyPair(const KeyPair& pair, const std::string& bundle,
                                                  CertificateTime now) {
  if (!ValidateKeyPair(pair, now)) return std::nullopt;
  const std::vector<Certificate> certificates = ParseBundle(pair.certificate);
  // Like Go, tries each anchor. With one store, OpenSSL would try only the first anchor whose name matches.
  for (const Certificate& anchor : ParseBundle(bundle)) {
    const std::optional<std::string> chain = anchor.VerifyChain(certificates, now);
    ERR_clear_error();
    if (chain) return KeyPair{*chain, openssl::EncodePrivateKey(openssl::ReadPrivateKey(pair.key).get())};
  }
  return std::nullopt;
}

std::optional<std::string> Certificate::VerifyChain(const std::vector<Certificate>& certificates,
                                                    CertificateTime now) const {
  using namespace openssl;
  const auto store = TakeOwnership(X509_STORE_new(), X509_STORE_free);
  const auto untrusted =
      TakeOwnership(sk_X509_new_null(), +[](STACK_OF(X509) * stack) { sk_X509_free(stack); });
  for (const Certificate& certificate : certificates)
    CheckSuccess(sk_X509_push(untrusted.get(), certificate.x509_.get()) > 0);
  const auto context = TakeOwnership(X509_STORE_CTX_new(), X509_STORE_CTX_free);
  CheckSuccess(X509_STORE_add_cert(store.get(), x509_.get()) == 1 &&
               X509_STORE_CTX_init(context.get(), store.get(), certificates.front().x509_.get(),
                                   untrusted.get()) == 1 &&
               X509_STORE_CTX_set_purpose(context.get(), X509_PURPOSE_SSL_SERVER) == 1);
  X509_VERIFY_PARAM* parameters = X509_STORE_CTX_get0_param(context.get());
  X509_VERIFY_PARAM_set_flags(parameters, X509_V_FLAG_PARTIAL_CHAIN);
  X509_VERIFY_PARAM_set_time(parameters, now.time_since_epoch().count());
  X509_VERIFY_PARAM_set_auth_level(parameters, 2);  // Rejects SHA-1, and RSA keys below 2048 bits.
  if (X509_verify_cert(context.get()) != 1) return std::nullopt;

  const STACK_OF(X509)* chain = X509_STORE_CTX_get0_chain(context.get());
  std::string pem;
  for (int depth = 0; depth < sk_X509_num(chain); ++depth) {
    X509* x509 = sk_X509_value(chain, depth);
    // Unlike OpenSSL, Go requires CA:TRUE of a version 3 trust anchor.
    const bool can_issue = X509_check_ca(x509) == 1 || X509_get_version(x509) == X509_VERSION_1;
    if (!HasSupportedKey(x509) || (depth > 0 && !can_issue)) return std::nullopt;
    if (depth == 0 || depth + 1 < sk_X509_num(chain)) pem += EncodeX509(x509);
  }
  return pem;
}

CertificateTime Certificate::GetNotBefore() const { return ParseAsn1Time(X509_get0_notBefore(x509_.get())); }
CertificateTime Certificate::GetNotAfter() const { return ParseAsn1Time(X509_get0_notAfter(x509_.get())); }

std::vector<std::string> Certificate::GetHosts() const {
  const std::shared_ptr<GENERAL_NAMES> names(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(x509_.get(), NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  std::vector<std::string> hosts;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* name = sk_GENERAL_NAME_value(names.get(), i);
    if (name->type == GEN_DNS) hosts.emplace_back(GetAsn1Bytes(name->d.dNSName));
    if (name->type != GEN_IPADD) continue;
    const std::string_view bytes = GetAsn1Bytes(name->d.iPAddress);
    if (bytes.size() != sizeof(in_addr) && bytes.size() != sizeof(in6_addr)) continue;
    const int family = bytes.size() == sizeof(in_addr) ? AF_INET : AF_INET6;
    char text[INET6_ADDRSTRLEN];
    hosts.emplace_back(inet_ntop(family, bytes.data(), text, sizeof text));
  }
  return hosts;
}

bool Certificate::IsValidForHost(const std::string& host) const {
  return X509_check_ip_asc(x509_.get(), host.c_str(), 0) == 1 ||
         X509_check_host(x509_.get(), host.data(), host.size(), X509_CHECK_FLAG_NEVER_CHECK_SUBJECT,
                         nullptr) == 1;
}

bool Certificate::IsIssuedBy(const Certificate& ca) const {
  const bool is_issued = X509_check_issued(ca.x509_.get(), x509_.get()) == X509_V_OK &&
                         X509_verify(x509_.get(), X509_get0_pubkey(ca.x509_.get())) == 1;
  ERR_clear_error();
  return is_issued;
}

std::string Certificate::EncodePem() const { return EncodeX509(x509_.get()); }

}  // namespace usher
