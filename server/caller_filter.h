#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "base/deadline.h"
#include "base/metrics.h"

namespace usher {

// Decides by IP address which peers may use the review port. Lookups run one at a time on a background
// thread, and their results are cached. Every failure allows the peer. Thread-safe.
class CallerFilter {
 public:
  // Returns whether `address` is allowed. May block, and throws if the lookup fails.
  using Lookup = std::function<bool(const std::string& address, const std::stop_token&)>;

  struct Options {
    // How long connections wait for the first lookup. Less than the minimum webhook timeout of 1 s.
    Deadline::duration max_wait = std::chrono::milliseconds(800);
    // The lifetime of a refusal and of an address's first result. It is short because addresses are reused,
    // and because a new pod runs before its status has its address.
    Deadline::duration initial_lifetime = std::chrono::seconds(10);
    // The lifetime of later results.
    Deadline::duration confirmed_lifetime = std::chrono::minutes(5);
    Deadline::duration lookup_interval = std::chrono::milliseconds(50);
    size_t max_address_count = 1024;
  };

  // The state of one address. While a connection holds it, the lookup is repeated whenever its result
  // expires.
  class Caller {
   public:
    // Returns whether a connection should wait for the first lookup.
    bool IsPending() const { return !has_result_ && Deadline::clock::now() < wait_deadline_; }
    bool IsRefused() const { return is_refused_; }

   private:
    friend class CallerFilter;

    std::atomic<bool> has_result_ = false;
    std::atomic<bool> is_refused_ = false;
    Deadline wait_deadline_;
    Deadline expiry_;  // Guarded by CallerFilter::mutex_.
  };

  CallerFilter(Lookup lookup, prometheus::Registry& registry, Options options);

  // Returns the state of `address`, or nullptr if max_address_count other addresses are in use. Never waits
  // for a lookup.
  std::shared_ptr<const Caller> GetCaller(const std::string& address);

 private:
  void RunLookups(const std::stop_token& stop);
  bool LookUpAddress(const std::string& address, const std::stop_token& stop);

  const Lookup lookup_;
  const Options options_;
  CounterFamily& lookups_;
  std::mutex mutex_;
  std::condition_variable_any caller_added_;
  bool has_new_caller_ = false;
  std::map<std::string, std::shared_ptr<Caller>> callers_;
  std::jthread thread_;
};

}  // namespace usher
