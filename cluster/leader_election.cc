#include "cluster/leader_election.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "base/backoff.h"
#include "model/apimachinery/api_resource.h"

namespace usher {

constexpr std::chrono::seconds kLeaseReleaseTimeout(2);

std::string LeaderElection::GenerateIdentity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::random_device random;
  return fmt::format("{}_{:08x}{:08x}", host.data(), random(), random());
}

LeaderElection::LeaderElection(ApiClient& client, Lease::Options lease, Timing timing, Job job)
    : lease_key_(ObjectId(lease.namespace_name, lease.name).GetKey()),
      lease_(client, std::move(lease)),
      timing_(timing),
      job_(std::move(job)),
      thread_(std::bind_front(&LeaderElection::RunElection, this)) {}

void LeaderElection::RunElection(const std::stop_token& stop) {
  std::random_device random;
  std::uniform_int_distribution jitter_percent(100, 220);  // Keeps candidates from colliding repeatedly.
  LeaseState state = LeaseState::kUnknown;
  do {
    const Deadline term_end = MakeDeadline(timing_.renew_deadline);
    state = UpdateLease(term_end, stop);
    if (state == LeaseState::kHeld) RunTerm(term_end, stop);
  } while (SleepUnlessStopped(timing_.retry_period * jitter_percent(random) / 100, stop));
  try {
    // A request that `stop` interrupted may also have acquired the Lease.
    if (state != LeaseState::kHeldByAnother) lease_.ReleaseIfHeld(MakeDeadline(kLeaseReleaseTimeout));
  } catch (const std::exception& error) {
    if (state == LeaseState::kHeld) spdlog::warn("cannot release Lease {}: {}", lease_key_, error.what());
  }
}

void LeaderElection::RunTerm(Deadline term_end, const std::stop_token& stop) {
  spdlog::info("acquired Lease {}", lease_key_);
  const std::jthread job(job_);
  while (SleepUnlessStopped(
      std::min<Deadline::duration>(timing_.retry_period, term_end - Deadline::clock::now()), stop)) {
    // The next term starts before the request: other candidates may see the renewal before its response.
    const Deadline now = Deadline::clock::now();
    const LeaseState state = now < term_end ? UpdateLease(term_end, stop) : LeaseState::kHeldByAnother;
    if (state == LeaseState::kHeld) term_end = now + timing_.renew_deadline;
    if (state != LeaseState::kHeldByAnother) continue;
    spdlog::warn("lost leadership: Lease {} could not be renewed", lease_key_);
    return;
  }
}

LeaderElection::LeaseState LeaderElection::UpdateLease(Deadline deadline, const std::stop_token& stop) {
  try {
    const bool is_held = lease_.TryAcquireOrRenew(deadline, stop);
    last_error_.clear();
    return is_held ? LeaseState::kHeld : LeaseState::kHeldByAnother;
  } catch (const std::exception& error) {
    if (std::exchange(last_error_, error.what()) != error.what() && !stop.stop_requested())
      spdlog::warn("cannot acquire or renew Lease {}: {}", lease_key_, error.what());
    return LeaseState::kUnknown;
  }
}

}  // namespace usher
