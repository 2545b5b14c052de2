#pragma once

#include <array>
#include <chrono>
#include <unordered_map>

#include "admission/pipeline.h"
#include "base/metrics.h"
#include "server/series_cache.h"

namespace usher {

// Counts reviews. Each series is looked up by its labels only once, and no label value comes from a request.
class ReviewMetrics {
 public:
  // Further profiles share one series, which bounds memory when profiles are created and deleted.
  static constexpr size_t kMaxProfileCount = 2000;

  ReviewMetrics(prometheus::Registry& registry, const Pipeline& pipeline);

  // Counts the review of `request`, whose final `result` (no pending reads) took `duration`. Thread-safe.
  void CountReview(Phase phase, const Request& request, const ReviewResult& result,
                   std::chrono::nanoseconds duration);
  void CountBadRequest(int status) { bad_requests_.Add({{"code", std::to_string(status)}}).Increment(); }

 private:
  struct OutcomeCounters {
    prometheus::Counter *allow, *deny, *fail;
    prometheus::Counter *would_deny, *would_patch;  // nullptr except in audit mode.
  };
  struct PhaseSeries {
    prometheus::Histogram* duration;
    std::unordered_map<const ResourceRule*, OutcomeCounters> by_rule;  // The key nullptr: no hook matched.
  };

  CounterFamily& findings_;
  CounterFamily& matched_;
  CounterFamily& applied_;
  CounterFamily& bad_requests_;
  std::array<PhaseSeries, std::size(kEndpoints)> phases_;
  SeriesCache<std::string, std::pair<prometheus::Counter*, prometheus::Counter*>> profile_series_;
  SeriesCache<std::pair<const Rule*, std::string_view>, prometheus::Counter*> finding_series_;
};

}  // namespace usher
