#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "admission/quota_charge.h"
#include "base/metrics.h"
#include "cluster/api_client.h"
#include "cluster/change_notifier.h"

namespace usher::koordinator {

// Charges all pods that wait for one ElasticQuota with one conditional patch, and evaluates them again after
// a conflict. Different quotas are charged in parallel. It must outlive the charges submitted to it.
class BatchingQuotaCharger : public QuotaCharger {
 public:
  BatchingQuotaCharger(ApiClient& client, prometheus::Registry& registry);

  void Submit(PendingCharge charge) override;

 private:
  using Batch = std::vector<PendingCharge>;
  struct Queue {
    Batch charges;
    Deadline ready_time;  // Deadline::max() while a thread processes a batch.
    bool is_new = true;   // No batch has been processed, so the cached quota is probably current.
  };

  // Processes one batch, if any is ready. Returns the time of the next call.
  Deadline ProcessNextQueue(const std::stop_token& stop);
  // Finishes and removes the charges of `batch` that can be decided. Reads the quota first, unless
  // `uses_cache`. Returns the delay before the quota's next batch. Throws, without changing `batch`, if an
  // API call fails.
  Deadline::duration ProcessBatch(Batch& batch, bool uses_cache, const std::stop_token& stop);
  // Sends `request` as a GET. Returns nullptr if the quota does not exist.
  QuotaUsageStore::ObjectPtr ReadQuota(const ApiRequest& request);
  // Sends `request` as a PATCH with the body `patch`. Returns false if the quota has changed or was deleted.
  bool TryPatchQuota(ApiRequest request, std::string patch);

  ApiClient& client_;
  CounterFamily& writes_;
  ChangeNotifier notifier_;
  std::mutex mutex_;
  std::map<std::string, Queue> queues_;  // By ObjectId::GetKey of the quota.
  std::vector<std::jthread> threads_;
};

}  // namespace usher::koordinator
