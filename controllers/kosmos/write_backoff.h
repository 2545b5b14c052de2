#pragma once

#include <map>
#include <mutex>

#include "cluster/api_client.h"

namespace usher::kosmos {

// Rate-limits the writes for one node across reconciles. A write that is requested again was rejected,
// reverted by a webhook, or is not yet visible in the store; it is resent with exponential backoff to avoid a
// hot loop.
class WriteBackoff {
 public:
  static constexpr std::chrono::milliseconds kInitialDelay{200};
  static constexpr std::chrono::seconds kInitialRejectionDelay{10};
  static constexpr std::chrono::minutes kMaxDelay{5};

  enum class WriteStatus {
    kSucceeded,
    kRejected,  // A permanent error: the same write would be rejected again.
    kFailed,    // No response, a transient error, or the object has changed or was deleted.
  };
  struct WriteResult {
    WriteStatus status = WriteStatus::kFailed;  // Of the last attempt, which may precede this call.
    std::string error_message;
    bool was_sent = false;        // Whether this call sent the request.
    bool status_changed = false;  // Whether this call sent it for the first time, or got a different status.
  };

  // Sends `request` unless the write identified by `key` is in backoff at `now`. Thread-safe for distinct
  // keys.
  WriteResult SendIfDue(ApiClient& client, const ApiRequest& request, const std::string& key, Deadline now);
  // Discards the writes that this reconcile did not request. Returns the earliest retry time of the others.
  std::optional<Deadline> FinishReconcile();

 private:
  struct WriteState {
    WriteStatus status = WriteStatus::kFailed;
    Deadline::duration delay{};
    Deadline retry_time;
    bool is_requested = false;
  };

  std::mutex mutex_;  // Guards insertion. Each entry is used by one thread at a time.
  std::map<std::string, WriteState> writes_;
};

}  // namespace usher::kosmos
