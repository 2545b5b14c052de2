#include "base/base64.h"
#include "certs/credentials.h"
#include "e2e/connections/connection_test.h"
#include "tests/support/openssl_certificates.h"

namespace usher::test {
namespace {

// RegisteredUsher returns only once usher is ready and the API server has called it.
class StoredCertificates : public ConnectionTest {
 protected:
  void SetUp() override {
    ConnectionTest::SetUp();
    if (!IsSkipped()) cluster.Delete(MakeCertificateSecretReference());
  }

  json StoreSecret(const Credentials& credentials, const std::string& format,
                   const std::string& additional_cas = "") {
    json secret = MakeCertificateSecretReference();
    secret["metadata"]["annotations"]["usher.internal/format"] = format;
    secret["stringData"] = {{"ca.crt", credentials.ca_bundle},
                            {"ca.key", credentials.ca_key},
                            {"tls.crt", credentials.serving_pair.certificate},
                            {"tls.key", credentials.serving_pair.key},
                            {"additional-ca.crt", additional_cas}};
    return cluster.StoreObject(secret);
  }

  std::string GetSecretValue(const std::string& key) {
    return DecodeBase64(RequireOk(cluster.Get(MakeCertificateSecretReference()))["data"].value(key, ""))
        .value();
  }

  std::string GetCaBundle() {
    const json configuration =
        RequireOk(cluster.Get(ParseYamlAsJson("{apiVersion: admissionregistration.k8s.io/v1, kind: "
                                              "MutatingWebhookConfiguration, metadata: {name: usher}}")));
    return DecodeBase64(configuration["webhooks"][0]["clientConfig"].value("caBundle", "")).value();
  }

  Credentials MakeMalformedCredentials() const {
    Credentials credentials = valid_credentials;
    credentials.ca_bundle.insert(0, "\xEF\xBB\xBF");
    credentials.serving_pair.certificate += "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    return credentials;
  }

  const std::vector<std::string> hosts = {"localhost", "127.0.0.1", "::1"};
  const Credentials valid_credentials = RenewCredentials({}, {.hosts = hosts}, "", GetCertificateTime());
};

TEST_F(StoredCertificates, AreReencodedWhenPemIsMalformed) {
  const std::string additional_ca = CreateCa().certificate;
  StoreSecret(MakeMalformedCredentials(), "1", "\xEF\xBB\xBF" + additional_ca + "comment");
  const RegisteredUsher usher(cluster);
  EXPECT_EQ(GetSecretValue("ca.crt"), valid_credentials.ca_bundle);
  EXPECT_EQ(GetSecretValue("tls.crt"), valid_credentials.serving_pair.certificate);
  WaitUntil("both CAs in caBundle",
            [&] { return GetCaBundle() == valid_credentials.ca_bundle + additional_ca; });
}

TEST_F(StoredCertificates, AreReencodedButNotWrittenWhenFormatIsNewer) {
  const json stored = StoreSecret(MakeMalformedCredentials(), "2");
  const RegisteredUsher usher(cluster);
  EXPECT_EQ(GetCaBundle(), valid_credentials.ca_bundle);
  EXPECT_EQ(RequireOk(cluster.Get(stored)), stored);
}

TEST_F(StoredCertificates, AreReplacedWhenCaMayNotIssue) {
  const KeyPair ca = CreateCertificate({.extensions = {"basicConstraints=CA:FALSE"}});
  StoreSecret({ca.certificate, ca.key, IssueServingCertificate(ca, hosts)}, "1");
  const RegisteredUsher usher(cluster);
  EXPECT_NE(GetSecretValue("ca.key"), ca.key);
}

TEST_F(StoredCertificates, AreServedUnchangedWhenFirstReleaseWroteThem) {
  const json stored =
      cluster.StoreObject(ReadManifests(GetSourcePath("e2e/connections/secret-0.1.0.yaml")).at(0));
  const RegisteredUsher usher(cluster);
  EXPECT_EQ(RequireOk(cluster.Get(stored)), stored);
  EXPECT_EQ(GetCaBundle(), GetSecretValue("ca.crt"));
}

}  // namespace
}  // namespace usher::test
