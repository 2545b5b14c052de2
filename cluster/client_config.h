#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace usher {

// The `exec` credential plugin of a kubeconfig user.
struct ExecConfig {
  std::vector<std::string> arguments;  // The command, then its arguments.
  std::map<std::string, std::string> environment;
  std::string api_version;
  std::string interactive_mode;
  std::string install_hint;
  std::string cluster_json;  // The ExecCredential's spec.cluster; empty without provideClusterInfo.
};

// An API server's address and a client's credentials. Certificates and keys are PEM. The loaders throw on a
// missing or invalid configuration; an empty `context` selects current-context.
struct ClientConfig {
  static ClientConfig LoadKubeconfig(const std::filesystem::path& file, const std::string& context = {});
  // Loads the files in $KUBECONFIG, or else ~/.kube/config, or else the in-cluster configuration, like
  // kubectl.
  static ClientConfig LoadFromEnvironment(const std::string& context = {});
  static ClientConfig LoadInClusterConfig();

  std::string server_url;         // https://HOST[:PORT][/PREFIX]
  std::string tls_server_name;    // The name to verify in the server's certificate; empty for HOST.
  std::string ca_bundle;          // Empty for the system's CAs.
  std::filesystem::path ca_file;  // The source of `ca_bundle`, if any. Reread for each new connection.
  std::string proxy_url;          // Empty for a direct connection. May contain a password.
  bool skip_tls_verification = false;
  std::string token;
  std::filesystem::path token_file;  // Overrides `token`, and is reread every minute.
  std::string client_certificate;
  std::string client_key;
  std::optional<ExecConfig> exec;  // Set only if there is no token and no client certificate.
};

}  // namespace usher
