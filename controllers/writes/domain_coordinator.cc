#include "controllers/writes/domain_coordinator.h"

#include <algorithm>

#include <spdlog/spdlog.h>

namespace usher {
namespace {

using namespace std::chrono_literals;

// How long a denial waits for the watch to show a write that is not in the log, such as the deletion of a
// duplicate.
constexpr auto kDenialDelay = 100ms;
// How long after the last write of the domain a review waits for a peer. Helm creates all objects of a kind
// at once.
constexpr auto kPeerTimeout = 1s;
constexpr auto kCompactionInterval = 1s;
constexpr auto kLogCallTimeout = 2s;
// Kubernetes limits the annotations of an object to 256 KiB.
constexpr size_t kMaxLogBytes = size_t{192} << 10;
constexpr size_t kMaxExpiryReadsPerPass = 4;

constexpr Rule kWriteContention{"write.contention", Severity::kDeny,
                                "Concurrent writes left a write undecided"};

int64_t GetUnixMilliseconds() { return std::chrono::system_clock::now().time_since_epoch() / 1ms; }

int64_t GetMinVersion(const WriteLog::Contents& log, const ApiResource& resource) {
  const auto found = log.min_resource_versions.find(resource.GetFullName());
  return found == log.min_resource_versions.end() ? 0 : found->second;
}

// Returns the result for a review that can wait no longer. An undecided write is denied, because a failure
// would let a fail-open webhook admit it unchecked.
ReviewResult MakeFinalResult(const CoordinatedReview& review, Exploration exploration) {
  ReviewResult& result = exploration.result;
  if (exploration.kind == Exploration::Kind::kNotSynced) {
    result.verdict = Verdict::kFail;
    result.failure_message = StoreNotSynced(result.read_requests.front().options.resource).what();
  } else if (exploration.kind == Exploration::Kind::kUndecided && review.write != nullptr &&
             result.verdict == Verdict::kAllow) {
    result.verdict = Verdict::kDeny;
    result.findings.push_back({.rule = &kWriteContention,
                               .severity = Severity::kDeny,
                               .message = "too many related writes are in progress; retry the request"});
  }
  return std::move(result);
}

}  // namespace

Deadline DomainCoordinator::Reconcile(const std::stop_token& stop) {
  Deadline next_pass = Deadline::max();
  const auto get_compaction_time = [this] {
    return log_.GetContents().writes.empty() ? Deadline::max() : last_pass_ + kCompactionInterval;
  };
  if (const Deadline now = Deadline::clock::now(); !reviews_.empty() || now >= get_compaction_time()) {
    last_pass_ = now;
    try {
      next_pass = RunPass(stop);
    } catch (const std::exception& error) {
      if (!stop.stop_requested()) spdlog::warn("cannot order concurrent writes: {}", error.what());
      for (CoordinatedReview& review : std::exchange(reviews_, {}))
        review.finish({.verdict = Verdict::kFail, .failure_message = error.what()});
    }
  }
  return std::min({next_pass, get_compaction_time(), watches_.StopIdleWatches()});
}

WriteLog::Contents DomainCoordinator::RemoveSettledWrites(const std::stop_token& stop) {
  WriteLog::Contents log = log_.GetContents();
  size_t read_count = 0;
  std::erase_if(log.writes, [&](const std::shared_ptr<const PendingWrite>& write) {
    const VersionTracker* tracker =
        watches_.FindTracker(write->resource, GetMinVersion(log, write->resource));
    std::optional<int64_t> version = tracker == nullptr ? std::nullopt : tracker->FindSettledVersion(*write);
    VersionTracker live({write->resource, std::string(write->id.GetNamespace()),
                         std::string(write->id.GetName()), /*metadata_only=*/true},
                        nullptr);
    if (!version) {
      if (write->expiry_unix_ms > GetUnixMilliseconds() || ++read_count > kMaxExpiryReadsPerPass)
        return false;
      // The write was rejected, unless the watch is missing or stalled.
      try {
        StoreWriter(live.GetListOptions(), {&live}, metrics_)
            .ListObjects(client_, stop, MakeDeadline(kLogCallTimeout));
      } catch (const ApiError& error) {
        spdlog::warn("cannot check the expired write of {}: {}", write->id.GetKey(), error.what());
      }
      tracker = &live;
      version = live.FindSettledVersion(*write);
    }
    if (version) {
      int64_t& min_version = log.min_resource_versions[write->resource.GetFullName()];
      // A minimum beyond a current tracker is from another cluster.
      min_version = std::max(*version, std::min(min_version, tracker->GetResourceVersion()));
    }
    return true;
  });
  return log;
}

Deadline DomainCoordinator::GetWaitDeadline(const CoordinatedReview& review,
                                            const Exploration& exploration) const {
  using enum Exploration::Kind;
  if (exploration.kind == kPassed || exploration.kind == kInterrupted) return Deadline::min();
  if (exploration.kind != kBlocked) return review.deadline;
  return std::min<Deadline>(review.deadline,
                            exploration.result.awaits_peer
                                ? std::max(review.arrival_time, last_log_change_) + kPeerTimeout
                                : review.arrival_time + kDenialDelay);
}

Deadline DomainCoordinator::RunPass(const std::stop_token& stop) {
  if (log_.Read(MakeDeadline(kLogCallTimeout), stop)) last_log_change_ = Deadline::clock::now();
  WriteLog::Contents log = RemoveSettledWrites(stop);
  const bool is_compacted = log.writes.size() != log_.GetContents().writes.size();
  PendingWritesByResource pending_writes;
  size_t log_bytes = 0;
  for (const auto& write : log.writes) {
    pending_writes[write->resource.GetFullName()].push_back(write.get());
    log_bytes += WriteLog::GetEncodedSize(*write);
  }
  const auto find_store = [&](const ReadRequest& request) {
    return watches_.FindStore(request, GetMinVersion(log, request.options.resource));
  };

  Deadline next_pass = Deadline::max();
  std::vector<std::pair<decltype(reviews_)::iterator, ReviewResult>> admitted;
  for (auto next = reviews_.begin(); next != reviews_.end();) {
    const auto review = next++;
    Exploration exploration = ExploreOutcomes(*review, pending_writes, find_store);
    const bool must_record = exploration.kind == Exploration::Kind::kPassed && review->write != nullptr;
    const size_t write_bytes = must_record ? WriteLog::GetEncodedSize(*review->write) : 0;
    if (must_record && log_bytes + write_bytes > kMaxLogBytes) {
      exploration.kind = Exploration::Kind::kUndecided;
    } else if (must_record) {
      log_bytes += write_bytes;
      review->write->expiry_unix_ms =
          GetUnixMilliseconds() + (lifetimes_.GetLifetime(review->resource) / 1ms);
      std::erase_if(log.writes, [&](const auto& write) { return write->IsSameAs(*review->write); });
      pending_writes[review->resource.GetFullName()].push_back(log.writes.emplace_back(review->write).get());
      admitted.emplace_back(review, std::move(exploration.result));
      continue;
    }
    if (const Deadline wait_deadline = GetWaitDeadline(*review, exploration); last_pass_ < wait_deadline) {
      next_pass = std::min({next_pass, wait_deadline, last_pass_ + PeerWatches::kMaxLag});
    } else {
      review->finish(MakeFinalResult(*review, std::move(exploration)));
      reviews_.erase(review);
    }
  }

  if (admitted.empty() && !(is_compacted && reviews_.empty())) return next_pass;
  const bool is_recorded = log_.TryWrite(std::move(log), MakeDeadline(kLogCallTimeout), stop);
  if (is_recorded && !admitted.empty()) last_log_change_ = Deadline::clock::now();
  for (auto& [review, result] : admitted) {
    if (!is_recorded && Deadline::clock::now() < review->deadline) continue;
    review->finish(is_recorded
                       ? std::move(result)
                       : MakeFinalResult(*review, {Exploration::Kind::kUndecided, std::move(result)}));
    reviews_.erase(review);
  }
  return is_recorded ? next_pass : last_pass_;
}

}  // namespace usher
