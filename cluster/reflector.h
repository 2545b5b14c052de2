#pragma once

#include "base/backoff.h"
#include "cluster/change_notifier.h"
#include "cluster/store_writer.h"

namespace usher {

// The maximum duration of a watch. Watches have no heartbeat, so this bounds how long a stalled one can last.
inline constexpr std::chrono::seconds kDefaultWatchTimeout{60};

struct ReflectorOptions {
  std::chrono::seconds watch_timeout = kDefaultWatchTimeout;
  ChangeNotifier* sync_notifier =
      nullptr;  // If set, notified whenever a store's sync state may have changed.
  std::function<Deadline()> clock = std::chrono::steady_clock::now;
};

// Keeps stores in sync with the API server: lists, watches, and relists when events may have been lost.
class Reflector {
 public:
  Reflector(ApiClient& client, StoreWriter writer, ClusterMetrics& metrics, ReflectorOptions options)
      : client_(client), writer_(std::move(writer)), metrics_(metrics), options_(std::move(options)) {}

  // Lists and watches until `stop` is requested. `backoff` delays retries, and has the interface of Backoff.
  template <class BackoffType = Backoff>
  void RunUntilStopped(const std::stop_token& stop, BackoffType backoff = {}) {
    while (!stop.stop_requested()) {
      const bool is_watch = resource_version_.has_value();
      const Deadline start = options_.clock();
      const bool succeeded = ListOrWatch(stop);
      const bool is_short_watch = is_watch && options_.clock() - start <= kMinWatchDuration;
      if (is_watch && !is_short_watch) backoff.Reset();
      if (!succeeded || is_short_watch) backoff.WaitForRetry(stop);
    }
  }

 private:
  // A watch that ends sooner was rejected in some way, and an immediate retry would be a hot loop.
  static constexpr std::chrono::seconds kMinWatchDuration{1};

  // Runs one list or one watch. Returns false if the request failed or the resource is not served.
  bool ListOrWatch(const std::stop_token& stop);
  void WatchObjects(const std::stop_token& stop);
  // Applies the watch event in `line`, or resets resource_version_ if it is an error.
  void ApplyEvent(std::string_view line);

  ApiClient& client_;
  StoreWriter writer_;
  ClusterMetrics& metrics_;
  ReflectorOptions options_;
  std::shared_ptr<ClusterMetrics::SyncTime> sync_time_ = metrics_.TrackCacheAge(writer_.GetResource());
  bool last_request_failed_ = false;
  std::optional<std::string>
      resource_version_;  // Where the next watch starts; nullopt if a list is required.
};

}  // namespace usher
