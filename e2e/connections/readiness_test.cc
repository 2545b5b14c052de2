#include "e2e/connections/connection_test.h"
#include "e2e/support/faulty_api_server.h"

namespace usher::test {
namespace {

using Readiness = ConnectionTest;

TEST_F(Readiness, WaitsForEntitlementCachesOnlyInEnforceMode) {
  FaultyApiServer api_server(GetControlPlane());
  api_server.SetFaultInjector(
      [](const std::string& header) { return header.contains("/elasticquotas") ? 500 : 0; });
  WriteFile(directory / "token", GetAdminToken());
  const std::string kubeconfig = "--kubeconfig=" + api_server.WriteKubeconfig(directory / "token");
  const UsherProcess enforcing({kubeconfig, "--plugins=class-entitlements"}, {.wait_until_ready = false});
  WaitForLogText(enforcing, "HTTP 500");
  const UsherProcess auditing({kubeconfig, "--plugins=class-entitlements", "--mode=audit"});
  EXPECT_TRUE(auditing.IsReady());
  EXPECT_FALSE(enforcing.IsReady());
  api_server.SetFaultInjector({});
  WaitUntil("the enforcing replica to be ready", [&] { return enforcing.IsReady(); });
}

}  // namespace
}  // namespace usher::test
