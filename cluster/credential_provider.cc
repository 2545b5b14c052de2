#include "cluster/credential_provider.h"

#include <system_error>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "base/files.h"
#include "base/subprocess.h"
#include "base/text.h"
#include "cluster/api_client.h"
#include "cluster/change_notifier.h"
#include "json/document.h"
#include "json/json_writer.h"

namespace usher {
namespace {

// Credentials are refreshed this early, so that they do not expire in transit.
constexpr std::chrono::seconds kExpiryMargin(10);

std::string ReadTokenFile(const std::filesystem::path& path) {
  std::string token(TrimWhitespace(ReadFile(path)));
  if (token.empty()) throw std::runtime_error("token file " + path.string() + " is empty");
  return token;
}

// Returns the standard output of the plugin.
std::string RunExecPlugin(const ExecConfig& config, Deadline deadline, const std::stop_token& stop) {
  const bool is_interactive = config.interactive_mode != "Never" && isatty(STDIN_FILENO) != 0;
  if (config.interactive_mode == "Always" && !is_interactive)
    throw std::runtime_error("interactiveMode is Always, but standard input is not a terminal");
  SubprocessOptions options{.arguments = config.arguments,
                            .environment = config.environment,
                            .inherits_stdin = is_interactive,
                            .deadline = deadline,
                            .stop_token = stop};
  options.environment["KUBERNETES_EXEC_INFO"] =
      fmt::format(R"({{"apiVersion":{},"kind":"ExecCredential","spec":{{"interactive":{}{}}}}})",
                  QuoteString(config.api_version), is_interactive,
                  config.cluster_json.empty() ? "" : R"(,"cluster":)" + config.cluster_json);
  try {
    return RunSubprocess(options);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    const std::string hint = JoinStrings(SplitString(TrimWhitespace(config.install_hint), '\n'), " ");
    throw std::runtime_error(hint.empty() ? "command not found" : "command not found. " + hint);
  }
}

}  // namespace

CredentialProvider::CredentialProvider(const ClientConfig& config)
    : config_(config), credentials_{config.token, config.client_certificate, config.client_key} {
  if (!config.token_file.empty()) credentials_.token = ReadTokenFile(config.token_file);
}

CredentialProvider::Credentials CredentialProvider::GetCredentials(Deadline deadline,
                                                                   const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  try {
    if (is_plugin_running_ &&
        !WaitForCondition(plugin_exited_, lock, stop, deadline, [this] { return !is_plugin_running_; }))
      throw std::runtime_error(stop.stop_requested() ? "canceled" : "timed out");
    const auto cutoff = std::chrono::floor<Timestamp::duration>(Timestamp::clock::now() + kExpiryMargin);
    if (cutoff < expiry_) return credentials_;
    if (config_.exec) {
      RefreshFromExecPlugin(lock, deadline, stop);
    } else if (!config_.token_file.empty()) {
      expiry_ = cutoff + std::chrono::minutes(1);
      credentials_.token = ReadTokenFile(config_.token_file);
    }
  } catch (const std::exception& error) {
    if (config_.exec)
      throw ApiError(fmt::format("exec plugin {}: {}", config_.exec->arguments[0], error.what()));
    spdlog::warn("keeping the previous token: {}", error.what());
  }
  return credentials_;
}

void CredentialProvider::InvalidateCredentials() {
  const std::scoped_lock lock(mutex_);
  expiry_ = Timestamp::min();
}

void CredentialProvider::RefreshFromExecPlugin(std::unique_lock<std::mutex>& lock, Deadline deadline,
                                               const std::stop_token& stop) {
  is_plugin_running_ = true;
  lock.unlock();
  Result<std::string> output;
  try {
    output = RunExecPlugin(*config_.exec, deadline, stop);
  } catch (const std::exception& error) {
    output = Error(error.what());
  }
  lock.lock();
  is_plugin_running_ = false;
  plugin_exited_.notify_all();
  StoreExecCredential(ValueOrThrow(std::move(output)));
}

void CredentialProvider::StoreExecCredential(const std::string& json) {
  const Result<Document> output = Document::Parse(json);
  if (!output) throw std::runtime_error("cannot parse the output: " + output.error());
  const Value root = output->GetRoot();
  if (root["kind"].AsString() != "ExecCredential" ||
      root["apiVersion"].AsString() != config_.exec->api_version)
    throw std::runtime_error("the output must be an ExecCredential of " + config_.exec->api_version);
  const auto get_status = [&](std::string_view name) { return std::string(root["status"][name].AsString()); };
  Credentials credentials{get_status("token"), get_status("clientCertificateData"),
                          get_status("clientKeyData")};
  if (credentials.certificate.empty() != credentials.key.empty() ||
      (credentials.token.empty() && credentials.key.empty()))
    throw std::runtime_error("status must contain token, or both clientCertificateData and clientKeyData");
  const Value timestamp = root["status"]["expirationTimestamp"];
  const std::optional<Timestamp> expiry = timestamp ? ParseTimestamp(timestamp.AsString()) : Timestamp::max();
  if (!expiry) throw std::runtime_error("status.expirationTimestamp must be an RFC 3339 time");
  credentials_ = std::move(credentials);
  expiry_ = *expiry;
}

}  // namespace usher
