#include <set>

#include "base/base64.h"
#include "certs/certificate.h"
#include "certs/credentials.h"
#include "e2e/operations/replica_set.h"
#include "e2e/support/batch_pods.h"
#include "e2e/support/traffic_generator.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

json MakeMutatingConfigurationReference() {
  return ParseYamlAsJson(
      "{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: "
      "usher}}");
}

json MakeCertificateSecret(const Credentials& credentials, const std::string& format) {
  json secret = MakeCertificateSecretReference();
  secret["metadata"]["annotations"]["usher.internal/format"] = format;
  secret["stringData"] = {{"ca.crt", credentials.ca_bundle},
                          {"ca.key", credentials.ca_key},
                          {"tls.crt", credentials.serving_pair.certificate},
                          {"tls.key", credentials.serving_pair.key}};
  return secret;
}

class Certificates : public ReplicaSetTest {
 protected:
  std::string GetCaBundle() {
    const json configuration = RequireOk(cluster.Get(MakeMutatingConfigurationReference()));
    return DecodeBase64(configuration["webhooks"][0]["clientConfig"].value("caBundle", "")).value();
  }

  std::string GetSecretValue(const std::string& key) {
    return DecodeBase64(RequireOk(cluster.Get(MakeCertificateSecretReference()))["data"].value(key, ""))
        .value();
  }

  // Returns the certificate of `usher` after verifying it against the caBundle. The API server pools its
  // connections, so it would not detect a briefly invalid certificate.
  std::string GetVerifiedCertificate(const UsherProcess& usher) {
    TestSocket peer = TestSocket::ConnectToPort(usher.GetPort());
    if (!peer.PerformClientHandshake(GetCaBundle()))
      throw std::runtime_error("the caBundle does not trust a replica");
    return peer.GetServerCertificate();
  }

  void StartReplicas(const Command& flags) {
    replicas = {&StartReplica(flags), &StartReplica(flags)};
    SetEndpoints(replicas);
    WaitForBatchPodAdmission(cluster);
  }

  void CheckAdmissionAndHandshakes() {
    AdmitBatchPod(cluster);
    for (const UsherProcess* replica : replicas) GetVerifiedCertificate(*replica);
  }

  void WaitUntilReplicasServeSecret() {
    WaitUntil("the replicas to serve the Secret's certificate", [this] {
      return std::ranges::all_of(replicas, [this](auto* replica) {
        return GetVerifiedCertificate(*replica) == GetSecretValue("tls.crt");
      });
    });
  }

  std::vector<UsherProcess*> replicas;
};

TEST_F(Certificates, ConvergeWhenReplicasRaceInNewNamespace) {
  const Command flags = {"--namespace=brand-new"};
  replicas = {&StartReplica(flags), &StartReplica(flags), &StartReplica(flags)};
  SetEndpoints(replicas);
  EXPECT_EQ(Certificate::ParseBundle(GetCaBundle()).size(), 1);
  const std::string certificate = GetVerifiedCertificate(*replicas[0]);
  for (const UsherProcess* replica : replicas) {
    EXPECT_EQ(GetVerifiedCertificate(*replica), certificate);
    EXPECT_NEAR(replica->GetMetricValue("usher_certificate_expiry_timestamp_seconds", "serving"),
                Certificate::ParseBundle(certificate).at(0).GetNotAfter().time_since_epoch().count(), 0.5);
  }
}

TEST_F(Certificates, RotateLeafAndCaWithoutFailedCall) {
  StartReplicas({"--certificate-lifetime=15s", "--authority-lifetime=24s", "--certificate-check-period=1s"});
  const Certificate first_ca = Certificate::ParseBundle(GetCaBundle()).at(0);
  const TrafficGenerator traffic([this] { CheckAdmissionAndHandshakes(); });
  std::set<std::string> first_ca_certificates;
  WaitUntil("both replicas to serve a certificate of a new CA", [&] {
    traffic.WaitForCalls();
    return std::ranges::count_if(replicas, [&](const UsherProcess* replica) {
             const std::string certificate = GetVerifiedCertificate(*replica);
             const bool is_from_first_ca = Certificate::ParseBundle(certificate).at(0).IsIssuedBy(first_ca);
             if (is_from_first_ca) first_ca_certificates.insert(certificate);
             return is_from_first_ca;
           }) == 0;
  });
  traffic.WaitForCalls();
  EXPECT_EQ(first_ca_certificates.size(), 2);
}

TEST_F(Certificates, ReplaceDeletedSecretThenRemoveOldCa) {
  StartReplicas({"--certificate-check-period=500ms"});
  const std::string old_bundle = GetCaBundle();
  const TrafficGenerator traffic([this] { CheckAdmissionAndHandshakes(); });
  RequireOk(cluster.Delete(MakeCertificateSecretReference()));
  WaitUntilReplicasServeSecret();
  EXPECT_THAT(GetCaBundle(), HasSubstr(old_bundle));
  WaitUntil("the old CA to be removed", [&] { return !GetCaBundle().contains(old_bundle); });
  traffic.WaitForCalls();
}

TEST_F(Certificates, AreRenewedWhenSecretHasExpired) {
  const Credentials expired =
      RenewCredentials({}, {.hosts = {"127.0.0.1"}}, "", GetCertificateTime() - std::chrono::days(4000));
  cluster.StoreObject(MakeCertificateSecret(expired, "1"));
  StartReplicas({});
  WaitUntilReplicasServeSecret();
  EXPECT_NE(GetSecretValue("ca.crt"), expired.ca_bundle);
}

TEST_F(Certificates, AreServedUnchangedWhenSecretFormatIsNewer) {
  Credentials credentials = RenewCredentials({}, {.hosts = {"127.0.0.1"}}, "", GetCertificateTime());
  credentials.ca_key = "kept elsewhere";
  const json stored = cluster.StoreObject(MakeCertificateSecret(credentials, "2"));
  StartReplicas({});
  EXPECT_EQ(GetVerifiedCertificate(*replicas[0]), credentials.serving_pair.certificate);
  EXPECT_EQ(RequireOk(cluster.Get(stored)), stored);
}

TEST_F(Certificates, RestoreOnlyTheRemovedCaBundle) {
  // With this check period, only the watch can detect the change.
  StartReplicas({"--certificate-check-period=1h"});
  json expected = RequireOk(cluster.Get(MakeMutatingConfigurationReference()))["webhooks"];
  expected[0]["timeoutSeconds"] = 7;
  json without_bundle = expected;
  for (json& webhook : without_bundle) webhook["clientConfig"].erase("caBundle");
  RequireOk(cluster.Patch(MakeMutatingConfigurationReference(), {{"webhooks", without_bundle}}));
  WaitUntil("the caBundle to be restored", [this] { return !GetCaBundle().empty(); });
  EXPECT_EQ(RequireOk(cluster.Get(MakeMutatingConfigurationReference()))["webhooks"], expected);
}

}  // namespace
}  // namespace usher::test
