#include "server/caller_filter.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "base/backoff.h"

namespace usher {

CallerFilter::CallerFilter(Lookup lookup, prometheus::Registry& registry, Options options)
    : lookup_(std::move(lookup)),
      options_(options),
      lookups_(RegisterMetric(registry, "usher_caller_lookups_total")),
      thread_(std::bind_front(&CallerFilter::RunLookups, this)) {}

std::shared_ptr<const CallerFilter::Caller> CallerFilter::GetCaller(const std::string& address) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = callers_.find(address); found != callers_.end()) {
    const Caller& cached = *found->second;
    // An expired refusal is dropped here, so that a slow lookup of another address cannot extend it.
    if (!cached.is_refused_ || Deadline::clock::now() < cached.expiry_) return found->second;
    callers_.erase(found);
  }
  if (callers_.size() >= options_.max_address_count)
    std::erase_if(callers_, [](const auto& entry) { return entry.second.use_count() == 1; });
  if (callers_.size() >= options_.max_address_count) return nullptr;
  const auto caller = std::make_shared<Caller>();
  caller->expiry_ = Deadline::clock::now();
  caller->wait_deadline_ = MakeDeadline(options_.max_wait);
  callers_.emplace(address, caller);
  has_new_caller_ = true;
  caller_added_.notify_one();
  return caller;
}

void CallerFilter::RunLookups(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const Deadline now = Deadline::clock::now();
    std::erase_if(callers_, [&](const auto& entry) {
      return entry.second.use_count() == 1 && entry.second->has_result_ && entry.second->expiry_ <= now;
    });
    const auto next =
        std::ranges::min_element(callers_, {}, [](const auto& entry) { return entry.second->expiry_; });
    if (next == callers_.end() || next->second->expiry_ > now) {
      has_new_caller_ = false;
      const Deadline wake_time = next == callers_.end() ? now + std::chrono::hours(1) : next->second->expiry_;
      caller_added_.wait_until(lock, stop, wake_time, [this] { return has_new_caller_; });
      continue;
    }
    const auto [address, caller] = *next;
    lock.unlock();
    const bool is_allowed = LookUpAddress(address, stop);
    lock.lock();
    caller->expiry_ = MakeDeadline(is_allowed && caller->has_result_ ? options_.confirmed_lifetime
                                                                     : options_.initial_lifetime);
    caller->is_refused_ = !is_allowed;
    caller->has_result_ = true;
    lock.unlock();
    SleepUnlessStopped(options_.lookup_interval, stop);
  }
}

bool CallerFilter::LookUpAddress(const std::string& address, const std::stop_token& stop) {
  try {
    const bool is_allowed = lookup_(address, stop);
    lookups_.Add({{"result", is_allowed ? "allowed" : "refused"}}).Increment();
    return is_allowed;
  } catch (const std::exception& error) {
    lookups_.Add({{"result", "failed"}}).Increment();
    if (!stop.stop_requested())
      spdlog::warn("allowing the caller {}, whose lookup failed: {}", address, error.what());
    return true;
  }
}

}  // namespace usher
