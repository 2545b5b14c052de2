#include "cluster/host_resolver.h"

#include <atomic>
#include <thread>

#include <fmt/core.h>
#include <netdb.h>

#include "cluster/api_client.h"
#include "cluster/change_notifier.h"

namespace usher {

struct HostResolver::Lookup {
  Result<Addresses> result;  // Immutable once is_finished is set.
  std::atomic<bool> is_finished = false;
  ChangeNotifier notifier;
};

Result<HostResolver::Addresses> HostResolver::LookUpHost(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* entries = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &entries); error != 0)
    return Error(gai_strerror(error));
  const std::shared_ptr<addrinfo> owner(entries, freeaddrinfo);
  Addresses addresses;
  for (const addrinfo* entry = entries; entry != nullptr; entry = entry->ai_next) {
    char text[NI_MAXHOST];
    if (getnameinfo(entry->ai_addr, entry->ai_addrlen, text, sizeof text, nullptr, 0, NI_NUMERICHOST) == 0)
      addresses.emplace_back(text);
  }
  return addresses;
}

HostResolver::Addresses HostResolver::ResolveAddresses(Deadline deadline, const std::stop_token& stop) {
  const std::shared_ptr<Lookup> lookup = StartOrJoinLookup();
  uint64_t generation = 0;
  lookup->notifier.WaitForChange(generation, stop, deadline);
  const Result<Addresses> result =
      lookup->is_finished ? lookup->result : Error(stop.stop_requested() ? "canceled" : "timed out");
  if (!result) throw ApiError(fmt::format("cannot resolve {}: {}", host_, result.error()));
  return *result;
}

std::shared_ptr<HostResolver::Lookup> HostResolver::StartOrJoinLookup() {
  const std::scoped_lock lock(mutex_);
  if (last_lookup_ != nullptr && !last_lookup_->is_finished) return last_lookup_;
  const auto lookup = std::make_shared<Lookup>();
  std::thread([lookup, host = host_, look_up = look_up_] {
    lookup->result = look_up(host);
    lookup->is_finished = true;
    lookup->notifier.Notify();
  }).detach();
  return last_lookup_ = lookup;
}

}  // namespace usher
