#include "cluster/cluster_metrics.h"

#include <algorithm>
#include <optional>

namespace usher {

ClusterMetrics::ClusterMetrics(prometheus::Registry& registry)
    : lists_(RegisterMetric(registry, "usher_cache_lists_total")),
      watch_errors_(RegisterMetric(registry, "usher_cache_errors_total")),
      unreadable_objects_(RegisterMetric(registry, "usher_cache_unreadable_objects_total")),
      live_reads_(RegisterMetric(registry, "usher_live_reads_total")),
      ages_(RegisterMetric<prometheus::Gauge>(registry, "usher_cache_age_seconds")) {}

std::shared_ptr<ClusterMetrics::SyncTime> ClusterMetrics::TrackCacheAge(const ApiResource& resource) {
  auto sync_time = std::make_shared<SyncTime>(std::chrono::steady_clock::now());
  const std::scoped_lock lock(mutex_);
  auto& sync_times = sync_times_[resource.GetFullName()];
  std::erase_if(sync_times, [](const auto& pointer) { return pointer.expired(); });
  sync_times.push_back(sync_time);
  return sync_time;
}

void ClusterMetrics::UpdateCacheAges() {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  for (const auto& [resource, sync_times] : sync_times_) {
    std::optional<double> max_age;
    for (const auto& pointer : sync_times) {
      if (const auto sync_time = pointer.lock())
        max_age =
            std::max(max_age.value_or(0), std::chrono::duration<double>(now - sync_time->load()).count());
    }
    prometheus::Gauge& gauge = ages_.Add({{"resource", resource}});
    gauge.Set(max_age.value_or(0));
    if (!max_age) ages_.Remove(&gauge);
  }
}

}  // namespace usher
