#include "cluster/client_config.h"

#include <cstdlib>
#include <span>

#include <fmt/core.h>

#include "base/base64.h"
#include "base/files.h"
#include "base/spelling.h"
#include "base/text.h"
#include "cluster/proxy.h"
#include "json/json_writer.h"
#include "json/yaml.h"
#include "model/apimachinery/labels.h"

namespace usher {
namespace {

namespace fs = std::filesystem;

std::string GetEnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Returns the proxy URL that the environment sets for `server_url`, or "" for a direct connection.
std::string GetEnvironmentProxy(const std::string& server_url) {
  const auto get_either = [](const char* name, const char* fallback_name) {
    return GetEnvironmentValue(GetEnvironmentValue(name).empty() ? fallback_name : name);
  };
  const std::string proxy_url = get_either("HTTPS_PROXY", "https_proxy");
  if (proxy_url.empty()) return "";
  return ShouldBypassProxy(HttpsUrl::ParseUrl(server_url), get_either("NO_PROXY", "no_proxy")) ? ""
                                                                                               : proxy_url;
}

// A kubeconfig, or one of its clusters, users or contexts.
struct KubeconfigSection {
  std::string GetString(std::string_view field) const { return std::string(value[field].AsString()); }
  // Returns the path in `field`, resolved against `directory`, or an empty path if the field is unset.
  fs::path GetPath(std::string_view field) const {
    return GetString(field).empty() ? fs::path() : directory / GetString(field);
  }

  // Returns the decoded `field`-data, or else the contents of the file that `field` names, or else "".
  std::string ReadPem(const std::string& field) const {
    const std::string encoded = GetString(field + "-data");
    if (encoded.empty()) return GetPath(field).empty() ? "" : ReadFile(GetPath(field));
    if (std::optional<std::string> decoded = DecodeBase64(encoded)) return *std::move(decoded);
    throw std::runtime_error(field + "-data is not valid base64");
  }

  // Throws if `field` is set. Ignoring it would connect as another user than configured.
  void RejectField(std::string_view field) const {
    if (!value[field] || (value[field].IsString() && value[field].AsString().empty())) return;
    throw std::runtime_error(
        fmt::format("{} is not supported; use a token, a client certificate or an exec plugin", field));
  }

  Value value;
  fs::path directory;  // Of the file that contains `value`.
};

// Returns the first `kind` ("cluster", "user" or "context") named `name` in `files`. Throws if there is none.
KubeconfigSection GetSection(std::span<const KubeconfigSection> files, const std::string& kind,
                             std::string_view name) {
  std::vector<std::string_view> names;
  for (const KubeconfigSection& file : files) {
    for (const Value entry : file.value[kind + "s"].GetItems()) {
      if (entry["name"].AsString() == name) return {entry[kind], file.directory};
      names.push_back(entry["name"].AsString());
    }
  }
  throw std::runtime_error(kind + " " + QuoteString(name) + " not found" + FormatSuggestion(name, names));
}

// Returns the spec.cluster of an ExecCredential, as JSON.
std::string BuildClusterInfo(Value cluster, const std::string& ca_bundle) {
  Document document(Literal::MakeObject());
  const MutableValue root = document.GetMutableRoot();
  for (const char* field :
       {"server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression"}) {
    if (cluster[field]) root.AddMember(field, cluster[field]);
  }
  if (!ca_bundle.empty()) root.AddMember("certificate-authority-data", EncodeBase64(ca_bundle));
  for (const Value extension : cluster["extensions"].GetItems()) {
    if (extension["name"].AsString() == "client.authentication.k8s.io/exec")
      root.SetMember("config", extension["extension"]);
  }
  return root.ToJson();
}

ExecConfig ParseExecConfig(const KubeconfigSection& exec, Value cluster, const std::string& ca_bundle) {
  const fs::path command = exec.GetString("command");
  if (command.empty()) throw std::runtime_error("exec.command is not set");
  ExecConfig config{.arguments = {command.has_parent_path() ? exec.directory / command : command},
                    .api_version = exec.GetString("apiVersion"),
                    .interactive_mode = exec.GetString("interactiveMode"),
                    .install_hint = exec.GetString("installHint")};
  const std::string v1 = "client.authentication.k8s.io/v1";
  if (config.api_version != v1 && config.api_version != v1 + "beta1")
    throw std::runtime_error(fmt::format("exec.apiVersion must be {0} or {0}beta1", v1));
  config.arguments.append_range(ReadStringList(exec.value["args"]));
  for (const Value variable : exec.value["env"].GetItems())
    config.environment[std::string(variable["name"].AsString())] = variable["value"].AsString();
  if (exec.value["provideClusterInfo"].AsBool() == true)
    config.cluster_json = BuildClusterInfo(cluster, ca_bundle);
  return config;
}

ClientConfig ResolveContext(std::span<const KubeconfigSection> files, std::string_view context_name) {
  for (const KubeconfigSection& file : files) {
    if (context_name.empty()) context_name = file.value["current-context"].AsString();
  }
  if (context_name.empty()) throw std::runtime_error("current-context is not set");
  const KubeconfigSection context = GetSection(files, "context", context_name);
  const KubeconfigSection cluster = GetSection(files, "cluster", context.GetString("cluster"));
  const std::string user_name = context.GetString("user");
  const KubeconfigSection user =
      user_name.empty() ? KubeconfigSection() : GetSection(files, "user", user_name);
  for (const char* field : {"auth-provider", "username", "as"}) user.RejectField(field);
  ClientConfig config{.server_url = cluster.GetString("server"),
                      .tls_server_name = cluster.GetString("tls-server-name"),
                      .ca_bundle = cluster.ReadPem("certificate-authority"),
                      .proxy_url = cluster.GetString("proxy-url"),
                      .skip_tls_verification = cluster.value["insecure-skip-tls-verify"].AsBool() == true,
                      .token = user.GetString("token"),
                      .token_file = user.GetPath("tokenFile"),
                      .client_certificate = user.ReadPem("client-certificate"),
                      .client_key = user.ReadPem("client-key")};
  // A pipe cannot be reread.
  if (const fs::path ca_file = cluster.GetPath("certificate-authority");
      cluster.GetString("certificate-authority-data").empty() && fs::is_regular_file(ca_file))
    config.ca_file = ca_file;
  if (config.proxy_url.empty()) config.proxy_url = GetEnvironmentProxy(config.server_url);
  if (user.value["exec"] && config.token.empty() && config.token_file.empty() &&
      config.client_certificate.empty())
    config.exec = ParseExecConfig({user.value["exec"], user.directory}, cluster.value, config.ca_bundle);
  return config;
}

ClientConfig LoadKubeconfigFiles(const std::vector<std::string>& paths, const std::string& context) {
  std::vector<std::vector<Document>> contents;  // Owns the values in `files`.
  std::vector<KubeconfigSection> files;
  for (const std::string& path : paths) {
    Result<std::vector<Document>> documents = ParseYaml(ReadFile(path));
    if (!documents) throw std::runtime_error(fmt::format("{}: {}", path, documents.error()));
    if (!documents->empty())
      files.push_back({documents->front().GetRoot(), fs::absolute(path).parent_path()});
    contents.push_back(*std::move(documents));
  }
  try {
    return ResolveContext(files, context);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", JoinStrings(paths, ", "), error.what()));
  }
}

}  // namespace

ClientConfig ClientConfig::LoadKubeconfig(const fs::path& file, const std::string& context) {
  return LoadKubeconfigFiles({file.string()}, context);
}

ClientConfig ClientConfig::LoadFromEnvironment(const std::string& context) {
  std::string path_list = GetEnvironmentValue("KUBECONFIG");
  if (path_list.empty()) path_list = GetEnvironmentValue("HOME") + "/.kube/config";
  std::vector<std::string> paths;
  for (const std::string_view path : SplitString(path_list, ':')) {
    if (fs::exists(path)) paths.emplace_back(path);
  }
  if (!paths.empty()) return LoadKubeconfigFiles(paths, context);
  if (context.empty() && !GetEnvironmentValue("KUBERNETES_SERVICE_HOST").empty())
    return LoadInClusterConfig();
  throw std::runtime_error("no kubeconfig found at " + path_list + "; set --kubeconfig or KUBECONFIG");
}

ClientConfig ClientConfig::LoadInClusterConfig() {
  const std::string host = GetEnvironmentValue("KUBERNETES_SERVICE_HOST");
  const std::string port = GetEnvironmentValue("KUBERNETES_SERVICE_PORT");
  if (host.empty() || port.empty())
    throw std::runtime_error(
        "KUBERNETES_SERVICE_HOST or KUBERNETES_SERVICE_PORT is not set; outside a cluster, set --kubeconfig "
        "or --state");
  const fs::path service_account = "/var/run/secrets/kubernetes.io/serviceaccount";
  const std::string url = fmt::format("https://{}:{}", host.contains(':') ? "[" + host + "]" : host, port);
  return {.server_url = url,
          .ca_bundle = ReadFile(service_account / "ca.crt"),
          .ca_file = service_account / "ca.crt",
          .proxy_url = GetEnvironmentProxy(url),
          .token_file = service_account / "token"};
}

}  // namespace usher
