#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "admission/write_coordinator.h"

namespace usher {

// Pending writes by ApiResource::GetFullName.
using PendingWritesByResource = std::map<std::string, std::vector<const PendingWrite*>, std::less<>>;

// The results of a review under every outcome of the pending writes that it reads.
struct Exploration {
  enum class Kind {
    kPassed,       // No outcome blocks the review.
    kBlocked,      // Every outcome denies it, or leaves it waiting for a peer.
    kDependent,    // The outcomes disagree.
    kUndecided,    // There are too many outcomes, or a pending write is oversized.
    kNotSynced,    // A store is not up to date.
    kInterrupted,  // The review failed, or requires a live read.
  };

  Kind kind;
  ReviewResult
      result;  // For kDependent, of an outcome that denies if there is one; otherwise of the stored state.
};

// Runs `review` once for each combination of stored and rejected writes among the `pending_writes` that it
// reads. `find_store` is PeerView::FindStore.
//
// A pending write can thus cause a denial, but never an admission. Creations count as one choice, all or
// none: a rule is either violated by additional objects or by missing ones, so one of these extremes is its
// worst case.
Exploration ExploreOutcomes(const CoordinatedReview& review, const PendingWritesByResource& pending_writes,
                            const std::function<const Store*(const ReadRequest&)>& find_store);

}  // namespace usher
