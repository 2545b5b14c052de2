#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "base/deadline.h"
#include "base/result.h"

namespace usher {

// Resolves one host name. getaddrinfo cannot be interrupted, so it runs on a detached thread that callers may
// abandon. Concurrent callers share that thread, so a DNS outage does not accumulate threads. Thread-safe.
class HostResolver {
 public:
  using Addresses = std::vector<std::string>;
  using LookupFunction = std::function<Result<Addresses>(const std::string& host)>;

  // Returns the IP addresses of `host`, from getaddrinfo.
  static Result<Addresses> LookUpHost(const std::string& host);

  // `look_up` may still be running after the resolver is destroyed.
  explicit HostResolver(std::string host, LookupFunction look_up = LookUpHost)
      : host_(std::move(host)), look_up_(std::move(look_up)) {}

  // Returns the host's IP addresses. Throws ApiError if the lookup fails, `deadline` passes or `stop` is
  // requested.
  Addresses ResolveAddresses(Deadline deadline, const std::stop_token& stop);

 private:
  struct Lookup;

  std::shared_ptr<Lookup> StartOrJoinLookup();

  const std::string host_;
  const LookupFunction look_up_;
  std::mutex mutex_;
  std::shared_ptr<Lookup> last_lookup_;
};

}  // namespace usher
