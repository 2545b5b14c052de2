#include "controllers/writes/outcome_explorer.h"

#include <algorithm>
#include <optional>

namespace usher {
namespace {

constexpr size_t kMaxOutcomeCount = 32;

// Whether each write is assumed to be stored. The key nullptr stands for all creations.
using Assumptions = std::map<const PendingWrite*, bool>;

// A depth-first search: a write with no assumption yet counts as rejected, and the opposite is queued as
// another run.
class ExploringView : public PeerView {
 public:
  ExploringView(const CoordinatedReview& review, PendingWritesByResource pending_writes,
                const std::function<const Store*(const ReadRequest&)>& find_store)
      : pending_writes_(std::move(pending_writes)), find_store_(find_store) {
    // The API server stores at most one of two concurrent writes of an object, so a retry never conflicts.
    std::erase_if(pending_writes_[review.resource.GetFullName()],
                  [&](const PendingWrite* write) { return write->id.GetKey() == review.id.GetKey(); });
  }

  // Selects the next outcome. Returns false if all have been run.
  bool SelectNextOutcome() {
    if (queued_.empty()) return false;
    assumptions_ = std::move(queued_.back());
    queued_.pop_back();
    return true;
  }

  bool HasReadOversizedWrite() const { return has_read_oversized_write_; }

  const Store* FindStore(const ReadRequest& request) override { return find_store_(request); }

  std::span<const PendingWrite* const> ListPendingWrites(const ApiResource& resource) override {
    const auto& writes = pending_writes_[resource.GetFullName()];
    has_read_oversized_write_ |= std::ranges::any_of(writes, &PendingWrite::is_oversized);
    return writes;
  }

  bool IsAssumedStored(const PendingWrite& write) override {
    const auto [assumption, inserted] = assumptions_.emplace(write.IsCreate() ? nullptr : &write, false);
    if (inserted) queued_.emplace_back(assumptions_)[assumption->first] = true;
    return assumption->second;
  }

 private:
  PendingWritesByResource pending_writes_;
  const std::function<const Store*(const ReadRequest&)>& find_store_;
  Assumptions assumptions_;
  std::vector<Assumptions> queued_{1};
  bool has_read_oversized_write_ = false;
};

bool IsBlocked(const ReviewResult& result) { return result.verdict == Verdict::kDeny || result.awaits_peer; }

}  // namespace

Exploration ExploreOutcomes(const CoordinatedReview& review, const PendingWritesByResource& pending_writes,
                            const std::function<const Store*(const ReadRequest&)>& find_store) {
  using enum Exploration::Kind;
  ExploringView view(review, pending_writes, find_store);
  std::optional<Exploration> exploration;
  for (size_t outcome_count = 0; view.SelectNextOutcome(); ++outcome_count) {
    if (outcome_count == kMaxOutcomeCount) return {kUndecided, std::move(exploration->result)};
    ReviewResult result = review.run(view);
    if (result.verdict == Verdict::kFail || result.verdict == Verdict::kReadRequired) {
      const bool is_not_synced = result.FindRequiredDomain() != nullptr;
      return {is_not_synced ? kNotSynced : kInterrupted, std::move(result)};
    }
    if (!exploration) {
      exploration = {IsBlocked(result) ? kBlocked : kPassed, std::move(result)};
    } else if (IsBlocked(result) != (exploration->kind == kBlocked)) {
      if (result.verdict != Verdict::kDeny) return {kDependent, std::move(exploration->result)};
      for (Finding& finding : result.findings) {
        if (finding.severity == Severity::kDeny)
          finding.message +=
              " (after an admitted write that is not stored yet; if that write failed, retry later)";
      }
      return {kDependent, std::move(result)};
    }
  }
  if (view.HasReadOversizedWrite()) exploration->kind = kUndecided;
  return *std::move(exploration);
}

}  // namespace usher
