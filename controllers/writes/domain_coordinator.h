#pragma once

#include <list>

#include "admission/write_coordinator.h"
#include "controllers/writes/outcome_explorer.h"
#include "controllers/writes/peer_watches.h"
#include "controllers/writes/write_lifetimes.h"
#include "controllers/writes/write_log.h"

namespace usher {

// Decides the reviews of one conflict domain. Each pass reads the write log, runs all waiting reviews, and
// records the admitted writes with one conditional update. Not thread-safe.
class DomainCoordinator {
 public:
  // The write log is in `namespace_name`. `notifier` is notified whenever a pass may make progress.
  DomainCoordinator(ApiClient& client, const std::string& namespace_name, const ConflictDomain& domain,
                    const WriteLifetimes& lifetimes, ClusterMetrics& metrics, ChangeNotifier& notifier)
      : client_(client),
        lifetimes_(lifetimes),
        metrics_(metrics),
        log_(client, namespace_name, domain),
        watches_(client, metrics, notifier) {}

  void AddReview(CoordinatedReview review) { reviews_.push_back(std::move(review)); }

  // Runs a pass if one is due, and returns the latest time for the next call.
  Deadline Reconcile(const std::stop_token& stop);

 private:
  // Returns the time of the next pass. Throws ApiError.
  Deadline RunPass(const std::stop_token& stop);
  // Returns the write log without the writes that are settled or expired.
  WriteLog::Contents RemoveSettledWrites(const std::stop_token& stop);
  // Returns until when `review` waits for a better result than `exploration`.
  Deadline GetWaitDeadline(const CoordinatedReview& review, const Exploration& exploration) const;

  ApiClient& client_;
  const WriteLifetimes& lifetimes_;
  ClusterMetrics& metrics_;
  WriteLog log_;
  PeerWatches watches_;
  std::list<CoordinatedReview> reviews_;
  Deadline last_pass_;
  Deadline last_log_change_;
};

}  // namespace usher
