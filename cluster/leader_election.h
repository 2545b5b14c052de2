#pragma once

#include <thread>

#include "cluster/lease.h"

namespace usher {

// Runs a job on one replica at a time. The destructor stops the job and then releases the Lease.
class LeaderElection {
 public:
  // Runs on its own thread once per leadership term, and must return promptly when stopped.
  using Job = std::function<void(const std::stop_token&)>;
  struct Timing {
    // A leader stops after this long without a renewal. Must be well below the Lease duration.
    std::chrono::milliseconds renew_deadline{10'000};
    std::chrono::milliseconds retry_period{2'000};
  };

  // Returns the host name, which is the pod's name, with a random suffix.
  static std::string GenerateIdentity();

  LeaderElection(ApiClient& client, Lease::Options lease, Timing timing, Job job);

 private:
  enum class LeaseState { kHeld, kHeldByAnother, kUnknown };

  void RunElection(const std::stop_token& stop);
  // Runs the job and renews the Lease until it is lost or `stop` is requested.
  void RunTerm(Deadline term_end, const std::stop_token& stop);
  LeaseState UpdateLease(Deadline deadline, const std::stop_token& stop);

  const std::string lease_key_;
  Lease lease_;
  const Timing timing_;
  const Job job_;
  std::string last_error_;
  std::jthread thread_;
};

}  // namespace usher
