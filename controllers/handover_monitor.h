#pragma once

#include <utility>
#include <vector>

#include "admission/pipeline.h"
#include "base/metrics.h"

namespace usher {

// Logs and exports the mutation scopes that the pipeline yields, except in audit mode or without `handover`.
class HandoverMonitor {
 public:
  // Must be called before the stores of `pipeline` are populated. Both arguments must outlive the monitor.
  HandoverMonitor(Pipeline& pipeline, prometheus::Registry& registry);

  // Sets the gauges. Call before each scrape.
  void UpdateMetrics() const;

 private:
  const Pipeline& pipeline_;
  std::vector<std::pair<handover::MutationScope, prometheus::Gauge*>> gauges_;
};

}  // namespace usher
