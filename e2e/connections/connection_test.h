#pragma once

#include "base/files.h"
#include "e2e/support/fixtures.h"

namespace usher::test {

// Connects usher to the local control plane with variations of the admin kubeconfig.
class ConnectionTest : public LocalControlPlaneTest {
 protected:
  json ReadAdminKubeconfig() const { return ParseYamlAsJson(ReadFile(cluster.GetKubeconfigPath())); }
  std::string GetAdminToken() const { return ReadAdminKubeconfig()["users"][0]["user"]["token"]; }

  // Writes the admin kubeconfig with these merge patches of its cluster and user. Returns the --kubeconfig
  // flag.
  std::string MakeKubeconfigFlag(const json& cluster_patch, const json& user_patch = json::object()) const {
    json config = ReadAdminKubeconfig();
    config["clusters"][0]["cluster"].merge_patch(cluster_patch);
    config["users"][0]["user"].merge_patch(user_patch);
    WriteFile(directory / "kubeconfig", config.dump());
    return "--kubeconfig=" + directory / "kubeconfig";
  }

  // Runs `usher scan`, with no proxy variables but those in `environment`. Returns "" on success, or else its
  // output.
  std::string GetScanError(const json& cluster_patch, const Command& environment = {}) const {
    Process::Options options{.environment = {"HTTPS_PROXY=", "https_proxy=", "NO_PROXY=", "no_proxy="}};
    options.environment.append_range(environment);
    const ProcessResult result =
        RunCommand({GetUsherBinaryPath(), "scan", MakeKubeconfigFlag(cluster_patch)}, options);
    return result.exit_status == 0 ? "" : "failed: " + result.standard_output + result.standard_error;
  }

  // Runs kubectl, as the reference implementation, and returns whether it reaches the API server.
  bool CanKubectlConnect(const json& cluster_patch) const {
    return RunCommand({FindProgram("kubectl"), MakeKubeconfigFlag(cluster_patch), "get", "--raw=/version"})
               .exit_status == 0;
  }

  static void WaitForLogText(const UsherProcess& usher, const std::string& text) {
    WaitUntil("the log to contain " + text, [&] { return usher.ReadLog().contains(text); });
  }

  TempDir directory;
};

}  // namespace usher::test
