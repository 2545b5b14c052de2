#include "certs/credentials.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "certs/certificate.h"
#include "tests/support/openssl_certificates.h"

namespace usher {
namespace {

using std::chrono::days;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr CertificateTime kStart = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);

RenewalPolicy MakePolicy(std::vector<std::string> hosts = {"usher.usher-system.svc"}) {
  return {.hosts = std::move(hosts), .serving_lifetime = days(90), .ca_lifetime = days(300)};
}

Credentials CreateCredentials() { return RenewCredentials({}, MakePolicy(), "", kStart); }

Certificate ParseFirstCertificate(const std::string& pem) { return Certificate::ParseBundle(pem).at(0); }

TEST(RenewCredentials, ReplacesOnlyServingCertificateAtTwoThirdsOfLifetime) {
  const Credentials before = CreateCredentials();
  EXPECT_EQ(RenewCredentials(before, MakePolicy(), "", kStart + days(59)), before);
  const Credentials after = RenewCredentials(before, MakePolicy(), "", kStart + days(60));
  EXPECT_EQ(after.ca_bundle, before.ca_bundle);
  EXPECT_NE(after.serving_pair.key, before.serving_pair.key);
  EXPECT_EQ(ParseFirstCertificate(after.serving_pair.certificate).GetNotAfter(), kStart + days(150));
}

TEST(RenewCredentials, TrustsBothCasUntilPreviousIsRemoved) {
  const CertificateTime now = kStart + days(200);
  const Credentials before = RenewCredentials(CreateCredentials(), MakePolicy(), "", now - days(1));
  const Credentials after = RenewCredentials(before, MakePolicy(), before.ca_bundle, now);
  EXPECT_EQ(Certificate::ParseBundle(after.ca_bundle).size(), 2);
  EXPECT_TRUE(IsTrusted(before.serving_pair, after.ca_bundle, now));
  EXPECT_FALSE(IsTrusted(after.serving_pair, before.ca_bundle, now));

  const Credentials pruned = RemovePreviousCas(after);
  EXPECT_FALSE(IsTrusted(before.serving_pair, pruned.ca_bundle, now));
  EXPECT_TRUE(IsTrusted(after.serving_pair, pruned.ca_bundle, now));
}

TEST(RenewCredentials, KeepsTrustedCasWhenSecretIsLost) {
  const Credentials lost = CreateCredentials();
  EXPECT_TRUE(IsTrusted(lost.serving_pair,
                        RenewCredentials({}, MakePolicy(), lost.ca_bundle, kStart).ca_bundle, kStart));
}

TEST(RenewCredentials, DropsExpiredCas) {
  const Credentials expired = CreateCredentials();
  const Credentials repaired = RenewCredentials(expired, MakePolicy(), expired.ca_bundle, kStart + days(301));
  EXPECT_EQ(Certificate::ParseBundle(repaired.ca_bundle).size(), 1);
}

TEST(RenewCredentials, ConvergesWhenReplicasHaveDifferentHosts) {
  const Credentials first = RenewCredentials({}, MakePolicy({"a.example", "10.0.0.1"}), "", kStart);
  const Credentials both = RenewCredentials(first, MakePolicy({"0:0::1", "A.example"}), "", kStart);
  EXPECT_THAT(ParseFirstCertificate(both.serving_pair.certificate).GetHosts(),
              UnorderedElementsAre("a.example", "10.0.0.1", "::1"));
  EXPECT_EQ(RenewCredentials(both, MakePolicy({"a.example", "10.0.0.1"}), "", kStart), both);
  EXPECT_EQ(RenewCredentials(both, MakePolicy({"0:0::1", "A.example"}), "", kStart), both);
}

TEST(RenewCredentials, LimitsServingLifetimeToCaExpiry) {
  RenewalPolicy policy = MakePolicy();
  policy.serving_lifetime = days(1000);
  EXPECT_EQ(
      ParseFirstCertificate(RenewCredentials({}, policy, "", kStart).serving_pair.certificate).GetNotAfter(),
      kStart + days(300));
}

TEST(RenewCredentials, RepairsAnyCorruptionInOneCall) {
  const Credentials original = CreateCredentials();
  const Credentials unrelated = CreateCredentials();
  const std::vector<std::string> substitutes = {"",
                                                "invalid",
                                                original.ca_bundle,
                                                original.ca_bundle.substr(0, original.ca_bundle.size() / 2),
                                                original.ca_key,
                                                original.serving_pair.certificate,
                                                original.serving_pair.key,
                                                unrelated.ca_bundle,
                                                unrelated.ca_key,
                                                unrelated.serving_pair.certificate,
                                                unrelated.serving_pair.key};
  EXPECT_TRUE(rc::check([&] {
    const auto corrupt_randomly = [&](const std::string& valid_pem) {
      return *rc::gen::arbitrary<bool>() ? valid_pem : *rc::gen::elementOf(substitutes);
    };
    const Credentials corrupted{
        corrupt_randomly(original.ca_bundle),
        corrupt_randomly(original.ca_key),
        {corrupt_randomly(original.serving_pair.certificate), corrupt_randomly(original.serving_pair.key)}};
    const CertificateTime now = kStart + days(*rc::gen::resize(100, rc::gen::inRange(-10, 400)));
    const Credentials repaired =
        RenewCredentials(corrupted, MakePolicy(), corrupt_randomly(original.ca_bundle), now);
    RC_ASSERT(IsTrusted(repaired.serving_pair, repaired.ca_bundle, now));
    RC_ASSERT(ParseFirstCertificate(repaired.serving_pair.certificate).GetNotBefore() <= now);
    RC_ASSERT(RenewCredentials(repaired, MakePolicy(), repaired.ca_bundle, now) == repaired);
  }));
}

TEST(RenewCredentials, KeepsKeysAndRemovesOtherTextWhenPemIsMalformed) {
  const Credentials original = CreateCredentials();
  const std::string truncated = original.ca_bundle.substr(0, 200) + "\n";
  for (const std::string& text :
       std::vector<std::string>{"\xEF\xBB\xBF", "# comment\r\n", truncated,
                                truncated + "-----END CERTIFICATE-----\n", CreateCredentials().ca_key}) {
    for (const bool is_prefix : {true, false}) {
      Credentials malformed = original;
      for (std::string* pem : {&malformed.ca_bundle, &malformed.serving_pair.certificate})
        pem->insert(is_prefix ? 0 : pem->size(), text);
      EXPECT_EQ(RenewCredentials(malformed, MakePolicy(), "", kStart), original) << text;
    }
  }
}

TEST(RenewCredentials, RemovesCertificatesOutsideServingChain) {
  const Credentials original = CreateCredentials();
  Credentials extended = original;
  extended.serving_pair.certificate += CreateCredentials().ca_bundle + original.ca_bundle;
  EXPECT_EQ(RenewCredentials(extended, MakePolicy(), "", kStart), original);
}

TEST(RenewCredentials, ReplacesCaOnlyWhenItsCertificatesDoNotVerify) {
  const std::string is_ca = "basicConstraints=CA:TRUE";
  const struct {
    test::CertificateRequest request;
    bool is_kept = false;
  } cases[] = {
      {{.extensions = {is_ca}}, true},
      {{.extensions = {is_ca}, .key_flags = {"-newkey", "rsa:2048"}}, true},
      {{.extensions = {"basicConstraints=CA:FALSE"}}},
      {{.extensions = {"keyUsage=keyCertSign"}}},
      {{.extensions = {is_ca, "keyUsage=digitalSignature"}}},
      {{.extensions = {is_ca, "extendedKeyUsage=clientAuth"}}},
      {{.extensions = {is_ca, "nameConstraints=permitted;DNS:other.example"}}},
      {{.extensions = {is_ca, "1.2.3.4=critical,ASN1:NULL"}}},
      {{.extensions = {is_ca}, .key_flags = {"-newkey", "rsa:1024"}}},
      {{.extensions = {is_ca}, .key_flags = {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:secp256k1"}}},
  };
  for (const auto& [request, is_kept] : cases) {
    SCOPED_TRACE(request.extensions.back() + " " + request.key_flags.back());
    const KeyPair ca = test::CreateCertificate(request);
    const CertificateTime now = GetCertificateTime();
    const Credentials stored{ca.certificate, ca.key, IssueServingCertificate(ca, MakePolicy().hosts)};
    const Credentials renewed = RenewCredentials(stored, MakePolicy(), "", now);
    EXPECT_EQ(renewed == stored, is_kept);
    EXPECT_EQ(renewed.ca_key == ca.key, is_kept);
    EXPECT_TRUE(IsTrusted(renewed.serving_pair, renewed.ca_bundle, now));
    EXPECT_EQ(RenewCredentials(renewed, MakePolicy(), "", now), renewed);
  }
}

TEST(RenewCredentials, ReplacesServingCertificateThatIsOnlyForClients) {
  const KeyPair ca = CreateCa();
  const KeyPair client = test::CreateCertificate(
      {.extensions = {"subjectAltName=DNS:usher.usher-system.svc", "extendedKeyUsage=clientAuth"},
       .issuer = &ca});
  const Credentials renewed =
      RenewCredentials({ca.certificate, ca.key, client}, MakePolicy(), "", GetCertificateTime());
  EXPECT_EQ(renewed.ca_bundle, ca.certificate);
  EXPECT_NE(renewed.serving_pair, client);
}

TEST(Certificate, KeepsIntermediateOfVerifiedChain) {
  const KeyPair root = test::CreateCertificate({.common_name = "root"});
  const KeyPair intermediate = test::CreateCertificate({.common_name = "intermediate", .issuer = &root});
  KeyPair pair = IssueServingCertificate(intermediate, MakePolicy().hosts);
  EXPECT_FALSE(IsTrusted(pair, root.certificate, GetCertificateTime()));
  pair.certificate += intermediate.certificate;
  EXPECT_EQ(Certificate::VerifyKeyPair(pair, root.certificate, GetCertificateTime()), pair);
}

TEST(Certificate, ReportsWhyKeyPairIsInvalid) {
  const KeyPair pair = CreateCredentials().serving_pair;
  const auto get_error = [](const KeyPair& candidate, CertificateTime now = kStart) {
    const Result<Certificate> result = Certificate::ValidateKeyPair(candidate, now);
    return result ? "valid" : result.error();
  };
  EXPECT_EQ(get_error(pair), "valid");
  EXPECT_THAT(get_error({pair.key, pair.key}), HasSubstr("no PEM certificate"));
  EXPECT_THAT(get_error({pair.certificate, ""}), HasSubstr("no unencrypted PEM key"));
  EXPECT_THAT(get_error({pair.certificate, CreateCredentials().serving_pair.key}),
              HasSubstr("does not match the certificate"));
  EXPECT_THAT(get_error(pair, kStart + days(90)), HasSubstr("expired at 2030-04-01T00:00:00Z"));
}

}  // namespace
}  // namespace usher
