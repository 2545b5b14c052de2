#include <gmock/gmock.h>
#include <openssl/x509v3.h>

#include "base/files.h"
#include "certs/openssl.h"
#include "e2e/support/batch_pods.h"
#include "e2e/support/sockets.h"
#include "e2e/support/traffic_generator.h"

namespace usher::test {
namespace {

class CertificateFiles : public testing::Test {
 protected:
  KeyPair IssueKeyPair(const Validity& validity = {}) {
    return IssueServingCertificate(ca, std::vector<std::string>{"127.0.0.1"}, validity);
  }

  void WriteKeyPair(const KeyPair& pair) {
    WriteFile(directory / "tls.crt", pair.certificate);
    WriteFile(directory / "tls.key", pair.key);
  }

  Command MakeFlags(Command flags = {}) {
    flags.insert(flags.end(),
                 {"--state=" + GetSourcePath("examples/cluster").string(), "--certificate-check-period=100ms",
                  "--tls-cert=" + directory / "tls.crt", "--tls-key=" + directory / "tls.key"});
    return flags;
  }

  // Returns the certificate that `usher` serves, or "" if the handshake fails.
  std::string GetServedCertificate(const UsherProcess& usher) {
    TestSocket peer = TestSocket::ConnectToPort(usher.GetPort());
    return peer.PerformClientHandshake(ca.certificate) ? peer.GetServerCertificate() : "";
  }

  TempDir directory;
  KeyPair ca = CreateCa();
};

// Returns a self-signed certificate for `common_name`, which is also its own CA.
KeyPair CreateClientCertificate(const char* common_name) {
  KeyPair pair = CreateCa();
  const auto key = openssl::ReadPrivateKey(pair.key);
  const auto certificate = openssl::TakeOwnership(X509_new(), X509_free);
  X509* x509 = certificate.get();
  X509_NAME* name = X509_get_subject_name(x509);
  openssl::CheckSuccess(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                                   reinterpret_cast<const unsigned char*>(common_name), -1,
                                                   -1, 0) == 1 &&
                        X509_set_issuer_name(x509, name) == 1 && X509_set_pubkey(x509, key.get()) == 1 &&
                        X509_gmtime_adj(X509_getm_notBefore(x509), -60) != nullptr &&
                        X509_gmtime_adj(X509_getm_notAfter(x509), 3600) != nullptr &&
                        X509_sign(x509, key.get(), EVP_sha256()) > 0);
  pair.certificate = openssl::WritePem([&](BIO* out) { return PEM_write_bio_X509(out, x509); });
  return pair;
}

TEST_F(CertificateFiles, AreReloadedUnlessInvalid) {
  const KeyPair first_pair = IssueKeyPair();
  WriteKeyPair(first_pair);
  const UsherProcess usher(MakeFlags());
  const TrafficGenerator traffic([&] {
    if (GetServedCertificate(usher).empty()) throw std::runtime_error("a handshake failed");
  });
  const KeyPair second_pair = IssueKeyPair();
  for (const KeyPair& invalid_pair :
       {KeyPair{second_pair.certificate, first_pair.key}, KeyPair{"", ""},
        IssueKeyPair({GetCertificateTime() - std::chrono::days(2), std::chrono::days(1)})}) {
    WriteKeyPair(invalid_pair);
    const double error_count = usher.GetMetricValue("usher_certificate_errors_total");
    WaitUntil("a certificate error",
              [&] { return usher.GetMetricValue("usher_certificate_errors_total") > error_count + 1; });
    EXPECT_EQ(GetServedCertificate(usher), first_pair.certificate);
  }
  std::string windows_pem = "\xEF\xBB\xBF";
  for (const char c : second_pair.certificate) windows_pem += c == '\n' ? "\r\n" : std::string(1, c);
  WriteKeyPair({windows_pem, second_pair.key});
  WaitUntil("the second pair", [&] { return GetServedCertificate(usher) == second_pair.certificate; });
}

TEST_F(CertificateFiles, AcceptOnlyListedClientNamesOfClientCa) {
  WriteKeyPair(IssueKeyPair());
  const KeyPair api_server = CreateClientCertificate("system:kube-apiserver");
  const KeyPair other_name = CreateClientCertificate("kubelet");
  const KeyPair other_ca = CreateClientCertificate("system:kube-apiserver");
  WriteFile(directory / "clients.crt", api_server.certificate + other_name.certificate);
  const UsherProcess usher(
      MakeFlags({"--client-ca=" + directory / "clients.crt", "--client-names=system:kube-apiserver"}));
  const auto is_accepted = [&](const KeyPair* client) {
    TestSocket peer = TestSocket::ConnectToPort(usher.GetPort());
    return peer.PerformClientHandshake("", client) && peer.SendBytes(MakeMutateHeader(0)) &&
           !peer.ReceiveMessage().empty();
  };
  EXPECT_TRUE(is_accepted(&api_server));
  EXPECT_FALSE(is_accepted(&other_name));
  EXPECT_FALSE(is_accepted(&other_ca));
  EXPECT_FALSE(is_accepted(nullptr));

  WriteFile(directory / "clients.crt", "");
  WaitUntil("a certificate error",
            [&] { return usher.GetMetricValue("usher_certificate_errors_total") > 0; });
  EXPECT_FALSE(is_accepted(nullptr));
  WriteFile(directory / "clients.crt", other_ca.certificate);
  WaitUntil("the new client CA", [&] { return is_accepted(&other_ca); });
  EXPECT_FALSE(is_accepted(&api_server));
}

TEST_F(CertificateFiles, ReportInvalidFlagsAtStartup) {
  WriteKeyPair({IssueKeyPair().certificate, IssueKeyPair().key});
  const std::pair<Command, std::string> cases[] = {
      {MakeFlags(), "tls.key.*key.*certificate"},
      {MakeFlags({"--client-ca=" + directory / "absent"}), directory / "absent"},
      {MakeFlags({"--client-names=someone"}), "--client-names.*--client-ca"},
      {MakeFlags({"--failure-policy=pods=Fail"}), "--failure-policy.*--register-url"},
      {{"--tls-cert=alone"}, "--tls-cert.*--tls-key"},
      {{"--certificate-lifetime=1m"}, "--certificate-lifetime.*--certificate-check-period"},
      {{"--drain-time=10"}, "--drain-time.*0s.*1h"},
      {{"--register-url=https://127.0.0.1:1", "--failure-policy=pod=Fail"}, "webhook.*\"pod\""},
  };
  for (auto [command, expected_error] : cases) {
    command.insert(command.begin(), {GetUsherBinaryPath(), "serve"});
    const ProcessResult result = RunCommand(command);
    EXPECT_EQ(result.exit_status, 2) << expected_error;
    EXPECT_THAT(result.standard_error, testing::ContainsRegex(expected_error));
  }
}

}  // namespace
}  // namespace usher::test
