#pragma once

#include <functional>
#include <memory>

#include "admission/review_result.h"
#include "cache/peer_store.h"

namespace usher {

// A review whose rules read peers, and whose result must therefore be ordered with other writes.
struct CoordinatedReview {
  const ConflictDomain* domain;
  ApiResource resource;
  ObjectId id;
  std::shared_ptr<PendingWrite>
      write;  // To record if the review admits it; nullptr for a mutation or a dry run.
  Deadline arrival_time;
  Deadline deadline;
  // Runs the review on `view`. May be called many times.
  std::function<ReviewResult(PeerView& view)> run;
  // Receives the final result, or kReadRequired if the review requires a live read. Called exactly once.
  std::move_only_function<void(ReviewResult)> finish;
};

// Guarantees that at most one of two conflicting writes is admitted, on any replicas.
class WriteCoordinator {
 public:
  virtual ~WriteCoordinator() = default;

  // Queues `review` and returns at once. Its callbacks run on another thread, and must not throw.
  // Thread-safe.
  virtual void Submit(CoordinatedReview review) = 0;
};

}  // namespace usher
