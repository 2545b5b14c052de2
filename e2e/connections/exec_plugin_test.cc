#include <csignal>
#include <filesystem>

#include <fmt/core.h>

#include "e2e/connections/connection_test.h"

namespace usher::test {
namespace {

class ExecPlugin : public ConnectionTest {
 protected:
  // Returns the flag for a kubeconfig whose plugin runs the command of the last SetCommand.
  std::string MakePluginFlag() const {
    const json exec = {{"apiVersion", "client.authentication.k8s.io/v1"},
                       {"command", "sh"},
                       {"args", {directory / "plugin"}}};
    return MakeKubeconfigFlag(json::object(), {{"token", nullptr}, {"exec", exec}});
  }

  void SetCommand(const std::string& command) const {
    WriteFile(directory / "plugin.new", command);
    std::filesystem::rename(directory / "plugin.new", directory / "plugin");
  }

  // The token has expired, so every request runs the plugin.
  void SetToken(const std::string& token) const {
    const json credential = {{"apiVersion", "client.authentication.k8s.io/v1"},
                             {"kind", "ExecCredential"},
                             {"status", {{"token", token}, {"expirationTimestamp", "2001-01-01T00:00:00Z"}}}};
    SetCommand("echo '" + credential.dump() + "'");
  }

  // The plugin runs for as long as usher does.
  void SetHangingCommand() const {
    SetCommand(fmt::format("touch {}; while test -e /proc/$PPID; do sleep 0.1; done", directory / "hanging"));
  }

  void WaitUntilPluginHangs() const {
    WaitUntil("the plugin to hang", [this] { return std::filesystem::exists(directory / "hanging"); });
  }
};

TEST_F(ExecPlugin, IsRetriedWhenItFailsDuringRegistration) {
  // This account can do everything that precedes registration, so usher keeps retrying that step.
  const json account = cluster.StoreObject(ParseYamlAsJson(
      "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: usher-system, name: limited}}"));
  cluster.StoreObject(ParseYamlAsJson(R"(
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: limited}
    rules:
      - {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}
      - {apiGroups: [""], resources: [secrets], verbs: [create, patch]})"));
  cluster.StoreObject(ParseYamlAsJson(R"(
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: limited}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: limited}
    subjects: [{kind: ServiceAccount, namespace: usher-system, name: limited}])"));
  SetToken(RequireOk(cluster.SendRequest({.method = "POST",
                                          .target = cluster.GetObjectPath(account) + "/token",
                                          .body = "{}"}))["status"]["token"]);
  const UsherProcess::Options options{.wait_until_ready = false};
  UsherProcess usher({MakePluginFlag(), fmt::format("--register-url=https://127.0.0.1:{}", options.port)},
                     options);
  WaitForLogText(usher, "cannot register the webhooks: HTTP 403");
  SetCommand("exit 3");
  WaitForLogText(usher, "cannot register the webhooks: exec plugin sh: the process exited with status 3");
  SetToken(GetAdminToken());
  WaitUntil("usher to be ready", [&] { return usher.IsReady(); });
  usher.Kill();
  UnregisterWebhooks(cluster);
}

TEST_F(ExecPlugin, DoesNotBlockShutdownWhenItHangs) {
  SetToken(GetAdminToken());
  UsherProcess usher({MakePluginFlag(), "--watch-timeout=2s", "--drain-time=0s"});
  SetHangingCommand();
  WaitUntilPluginHangs();
  usher.GetProcess().SendSignal(SIGTERM);
  WaitUntil("usher to exit", [&] { return !usher.GetProcess().IsRunning(); });
  EXPECT_EQ(usher.GetProcess().WaitForExit(), 0);
}

TEST_F(ExecPlugin, DoesNotBlockSignalsWhenItHangsAtStartup) {
  SetHangingCommand();
  Process usher({GetUsherBinaryPath(), "serve", MakePluginFlag()});
  WaitUntilPluginHangs();
  usher.SendSignal(SIGTERM);
  WaitUntil("usher to exit", [&] { return !usher.IsRunning(); });
}

}  // namespace
}  // namespace usher::test
