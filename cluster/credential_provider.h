#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <string>

#include "base/deadline.h"
#include "base/timestamp.h"
#include "cluster/client_config.h"

namespace usher {

// Provides the current credentials of a ClientConfig: static, from a token file, or from an exec plugin.
class CredentialProvider {
 public:
  struct Credentials {
    std::string token;
    std::string certificate;
    std::string key;
  };

  // `config` must outlive the provider. Throws if its token file is unreadable or empty.
  explicit CredentialProvider(const ClientConfig& config);

  // Returns the credentials, refreshed if they have expired. Throws ApiError if the exec plugin fails, or is
  // still running when `deadline` passes or `stop` is requested. If the token file cannot be reread, keeps
  // the previous token. Thread-safe.
  Credentials GetCredentials(Deadline deadline = Deadline::max(), const std::stop_token& stop = {});
  // Makes the next GetCredentials refresh the credentials, as after a 401. Thread-safe.
  void InvalidateCredentials();

 private:
  // Releases `lock` while the plugin runs.
  void RefreshFromExecPlugin(std::unique_lock<std::mutex>& lock, Deadline deadline,
                             const std::stop_token& stop);
  void StoreExecCredential(const std::string& json);

  const ClientConfig& config_;
  std::mutex mutex_;
  std::condition_variable_any plugin_exited_;
  bool is_plugin_running_ = false;
  Credentials credentials_;
  Timestamp expiry_ = Timestamp::min();
};

}  // namespace usher
