#include "certs/issuer.h"

#include <openssl/x509v3.h>

#include "certs/openssl.h"

namespace usher {
namespace {

using namespace openssl;

// A new key and its unsigned certificate.
struct CertificateBuilder {
  CertificateBuilder(const std::string& common_name, const Validity& validity) {
    const auto serial = TakeOwnership(BN_new(), BN_free);
    const auto* name = reinterpret_cast<const unsigned char*>(common_name.c_str());
    SetTime(X509_getm_notBefore(x509), validity.issue_time - kClockSkew);
    SetTime(X509_getm_notAfter(x509), validity.issue_time + validity.lifetime);
    CheckSuccess(
        X509_set_version(x509, X509_VERSION_3) == 1 && X509_set_pubkey(x509, key.get()) == 1 &&
        BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
        BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(x509)) != nullptr &&
        X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_ASC, name, -1, -1, 0) == 1);
  }

  static void SetTime(ASN1_TIME* field, CertificateTime time) {
    CheckSuccess(ASN1_TIME_set(field, time.time_since_epoch().count()) != nullptr);
  }

  void AddExtension(X509* issuer, int nid, const char* value) const {
    X509V3_CTX context{};
    X509V3_set_ctx(&context, issuer, x509, nullptr, nullptr, 0);
    const auto extension =
        TakeOwnership(X509V3_EXT_conf_nid(nullptr, &context, nid, value), X509_EXTENSION_free);
    CheckSuccess(X509_add_ext(x509, extension.get(), -1) == 1);
  }

  void AddSubjectAltNames(std::span<const std::string> hosts) const {
    const auto names = TakeOwnership(GENERAL_NAMES_new(), GENERAL_NAMES_free);
    for (const std::string& host : hosts) {
      ASN1_OCTET_STRING* address = a2i_IPADDRESS(host.c_str());
      const int type = address != nullptr ? GEN_IPADD : GEN_DNS;
      ASN1_OCTET_STRING_free(address);
      GENERAL_NAME* name = a2i_GENERAL_NAME(nullptr, nullptr, nullptr, type, host.c_str(), 0);
      CheckSuccess(name != nullptr && sk_GENERAL_NAME_push(names.get(), name) > 0);
    }
    CheckSuccess(X509_add1_ext_i2d(x509, NID_subject_alt_name, names.get(), 0, X509V3_ADD_DEFAULT) == 1);
  }

  KeyPair SignCertificate(X509* issuer, EVP_PKEY* issuer_key) const {
    CheckSuccess(X509_set_issuer_name(x509, X509_get_subject_name(issuer)) == 1 &&
                 X509_sign(x509, issuer_key, EVP_sha256()) > 0);
    return {.certificate = WritePem([&](BIO* out) { return PEM_write_bio_X509(out, x509); }),
            .key = EncodePrivateKey(key.get())};
  }

  std::shared_ptr<EVP_PKEY> key =
      TakeOwnership(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  std::shared_ptr<X509> x509_owner = TakeOwnership(X509_new(), X509_free);
  X509* x509 = x509_owner.get();
};

}  // namespace

KeyPair CreateCa(const Validity& validity) {
  // The timestamp distinguishes the CAs that share a bundle during a rotation.
  const std::string name = "usher CA " + std::to_string(validity.issue_time.time_since_epoch().count());
  const CertificateBuilder builder(name, validity);
  builder.AddExtension(builder.x509, NID_basic_constraints, "critical,CA:TRUE,pathlen:0");
  builder.AddExtension(builder.x509, NID_key_usage, "critical,keyCertSign");
  builder.AddExtension(builder.x509, NID_subject_key_identifier, "hash");
  return builder.SignCertificate(builder.x509, builder.key.get());
}

KeyPair IssueServingCertificate(const KeyPair& ca, std::span<const std::string> hosts,
                                const Validity& validity) {
  const auto issuer = TakeOwnership(
      PEM_read_bio_X509(CreateMemoryBio(ca.certificate).get(), nullptr, nullptr, nullptr), X509_free);
  const CertificateBuilder builder("usher", validity);
  builder.AddExtension(issuer.get(), NID_basic_constraints, "critical,CA:FALSE");
  builder.AddExtension(issuer.get(), NID_key_usage, "critical,digitalSignature");
  builder.AddExtension(issuer.get(), NID_ext_key_usage, "serverAuth");
  builder.AddExtension(issuer.get(), NID_authority_key_identifier, "keyid");
  builder.AddSubjectAltNames(hosts);
  return builder.SignCertificate(issuer.get(), ReadPrivateKey(ca.key).get());
}

}  // namespace usher
