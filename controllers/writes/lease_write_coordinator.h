#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "controllers/writes/domain_coordinator.h"

namespace usher {

// Runs a DomainCoordinator for each conflict domain, all on one thread. It must outlive the reviews submitted
// to it.
class LeaseWriteCoordinator : public WriteCoordinator {
 public:
  // The write logs are Leases in `namespace_name`.
  LeaseWriteCoordinator(ApiClient& client, std::string namespace_name, ClusterMetrics& metrics)
      : client_(client), namespace_name_(std::move(namespace_name)), metrics_(metrics) {}

  void Submit(CoordinatedReview review) override;

 private:
  void RunUntilStopped(const std::stop_token& stop);

  ApiClient& client_;
  const std::string namespace_name_;
  ClusterMetrics& metrics_;
  ChangeNotifier notifier_;
  std::mutex mutex_;
  std::vector<CoordinatedReview> submitted_;
  std::jthread thread_{std::bind_front(&LeaseWriteCoordinator::RunUntilStopped, this)};
};

}  // namespace usher
