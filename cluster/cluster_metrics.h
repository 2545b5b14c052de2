#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>

#include "base/metrics.h"
#include "model/apimachinery/api_resource.h"

namespace usher {

// Metrics of lists, watches and live reads, by resource. Thread-safe.
class ClusterMetrics {
 public:
  using SyncTime = std::atomic<std::chrono::steady_clock::time_point>;

  explicit ClusterMetrics(prometheus::Registry& registry);

  void CountList(const ApiResource& resource) { IncrementCounter(lists_, resource); }
  void CountWatchError(const ApiResource& resource) { IncrementCounter(watch_errors_, resource); }
  void CountUnreadableObject(const ApiResource& resource) { IncrementCounter(unreadable_objects_, resource); }
  void CountLiveRead(const ApiResource& resource) { IncrementCounter(live_reads_, resource); }
  // Returns the last sync time of a cache of `resource`, initially now. Its age is exported while it exists.
  std::shared_ptr<SyncTime> TrackCacheAge(const ApiResource& resource);
  // Sets each resource's age gauge to the age of its oldest cache. Call before each scrape.
  void UpdateCacheAges();

 private:
  static void IncrementCounter(CounterFamily& family, const ApiResource& resource) {
    family.Add({{"resource", resource.GetFullName()}}).Increment();
  }

  CounterFamily& lists_;
  CounterFamily& watch_errors_;
  CounterFamily& unreadable_objects_;
  CounterFamily& live_reads_;
  GaugeFamily& ages_;
  std::mutex mutex_;
  std::map<std::string, std::vector<std::weak_ptr<SyncTime>>> sync_times_;  // By resource.
};

}  // namespace usher
