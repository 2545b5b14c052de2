#pragma once

#include "cluster/api_client.h"

namespace usher {

// One candidate's access to a Lease, compatible with client-go's leader election. Not thread-safe.
class Lease {
 public:
  struct Options {
    std::string namespace_name;
    std::string name;
    std::string identity;
    std::chrono::seconds duration{15};
    std::function<Deadline()> clock = std::chrono::steady_clock::now;
  };

  Lease(ApiClient& client, Options options) : client_(client), options_(std::move(options)) {}

  // Renews the Lease, or acquires it if it is missing, released or expired. Returns false if another
  // candidate holds it or wins the write. Throws ApiError on failure. Because clocks differ, expiry is
  // measured from when this candidate last observed a change, not from renewTime.
  bool TryAcquireOrRenew(Deadline deadline, const std::stop_token& stop);
  // Releases the Lease if this candidate holds it, so that others need not wait for its expiry.
  void ReleaseIfHeld(Deadline deadline);

 private:
  bool IsHeldByAnother(Value spec);

  ApiClient& client_;
  Options options_;
  std::string observed_spec_;
  Deadline observed_time_;
};

}  // namespace usher
