#include <filesystem>

#include <fmt/core.h>

#include "e2e/connections/connection_test.h"
#include "e2e/support/sockets.h"
#include "tests/support/openssl_certificates.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

class Trust : public ConnectionTest {
 protected:
  json MakeCaPatch(const std::string& pem) const {
    WriteFile(directory / "ca.crt", pem);
    return {{"certificate-authority", directory / "ca.crt"}};
  }

  static std::string GetApiServerCertificate() {
    TestSocket peer = TestSocket::ConnectToPort(GetControlPlane().GetPort());
    peer.PerformClientHandshake();
    return peer.GetServerCertificate();
  }

  // Returns the control plane's CA, with its name and key, as an intermediate of an unknown root.
  std::string CrossSignCa() const {
    const KeyPair root = CreateCertificate({});
    WriteFile(directory / "root", root.certificate + root.key);
    return RunCommand({FindProgram("openssl"), "x509", "-in", GetControlPlane().GetCaPath(), "-CA",
                       directory / "root"})
        .standard_output;
  }
};

TEST_F(Trust, AcceptsSameCaFilesAsKubectl) {
  const std::string ca = ReadFile(GetControlPlane().GetCaPath());
  const std::string intermediate = CrossSignCa();
  ASSERT_THAT(intermediate, HasSubstr("BEGIN CERTIFICATE"));
  for (const std::string& pem : {intermediate, GetApiServerCertificate(), ca + ca.substr(0, 200)}) {
    EXPECT_TRUE(CanKubectlConnect(MakeCaPatch(pem))) << pem;
    EXPECT_EQ(GetScanError(MakeCaPatch(pem)), "") << pem;
  }
}

TEST_F(Trust, RejectsOtherCaAndOtherHostName) {
  EXPECT_THAT(GetScanError(MakeCaPatch(CreateCa().certificate)), HasSubstr("certificate verify failed"));
  EXPECT_THAT(GetScanError(MakeCaPatch("not PEM")), HasSubstr("no valid PEM certificate"));
  json pinned = MakeCaPatch(GetApiServerCertificate());
  pinned["tls-server-name"] = "other.example";
  EXPECT_THAT(GetScanError(pinned), HasSubstr("certificate verify failed"));
}

TEST_F(Trust, ReloadsCaFileOfKubeconfigUnlessInvalid) {
  const UsherProcess usher({MakeKubeconfigFlag(MakeCaPatch(CreateCa().certificate))},
                           {.wait_until_ready = false});
  WaitForLogText(usher, "certificate verify failed");
  MakeCaPatch("");
  WaitForLogText(usher, "keeping the previous CAs");
  MakeCaPatch(ReadFile(GetControlPlane().GetCaPath()));
  WaitUntil("usher to be ready", [&] { return usher.IsReady(); });
}

TEST_F(Trust, ReloadsInClusterCaFile) {
  const TempDir root;
  ASSERT_EQ(
      RunCommand({GetSourcePath("scripts/image-root"), GetUsherBinaryPath(), root.GetPath()}).exit_status, 0);
  const std::string account = root / "var/run/secrets/kubernetes.io/serviceaccount";
  std::filesystem::create_directories(account);
  WriteFile(account + "/token", GetAdminToken());
  WriteFile(account + "/ca.crt", CreateCa().certificate);
  Command command = MakeChrootPrefix(root.GetPath(), 0);
  const uint16_t metrics_port = FindFreePort();
  command.insert(command.end(),
                 {"/usr/bin/usher", "serve", fmt::format("--listen=127.0.0.1:{}", FindFreePort()),
                  fmt::format("--metrics-listen=127.0.0.1:{}", metrics_port)});
  const Process usher(
      command, {.environment = {"KUBERNETES_SERVICE_HOST=127.0.0.1",
                                fmt::format("KUBERNETES_SERVICE_PORT={}", GetControlPlane().GetPort())}});
  WaitUntil("a failed handshake", [&] { return usher.ReadStderr().contains("certificate verify failed"); });
  WriteFile(account + "/ca.crt", ReadFile(GetControlPlane().GetCaPath()));
  WaitUntil("usher to be ready", [&] {
    return SendRawRequest(metrics_port, "GET /readyz HTTP/1.1\r\nConnection: close\r\n\r\n")
        .starts_with("HTTP/1.1 200");
  });
}

TEST(ClientCa, TrustsIntermediateAndPinnedLeaf) {
  const KeyPair root = CreateCertificate({.common_name = "root"});
  const KeyPair intermediate = CreateCertificate({.common_name = "intermediate", .issuer = &root});
  const auto issue_client = [](const std::string& name, const KeyPair& issuer) {
    return CreateCertificate(
        {.common_name = name, .extensions = {"extendedKeyUsage=clientAuth"}, .issuer = &issuer});
  };
  const KeyPair pinned = issue_client("api", root);
  const KeyPair pinned_other_name = issue_client("other", root);
  const TempDir directory;
  WriteFile(directory / "ca.crt",
            intermediate.certificate + pinned.certificate + pinned_other_name.certificate);
  const UsherProcess usher({"--state=" + GetSourcePath("examples/cluster").string(),
                            "--client-ca=" + directory / "ca.crt", "--client-names=api"});
  const auto is_accepted = [&](const KeyPair& client) {
    TestSocket peer = TestSocket::ConnectToPort(usher.GetPort());
    return peer.PerformClientHandshake("", &client) && peer.SendBytes(MakeMutateHeader(0)) &&
           !peer.ReceiveMessage().empty();
  };
  EXPECT_TRUE(is_accepted(issue_client("api", intermediate)));
  EXPECT_TRUE(is_accepted(pinned));
  EXPECT_FALSE(is_accepted(pinned_other_name));
  EXPECT_FALSE(is_accepted(issue_client("api", root)));
  EXPECT_FALSE(is_accepted(issue_client("api", pinned)));
}

}  // namespace
}  // namespace usher::test
