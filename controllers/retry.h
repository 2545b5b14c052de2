#pragma once

#include <functional>

#include <spdlog/spdlog.h>

#include "base/backoff.h"

namespace usher {

// Calls `attempt` until it returns without an exception. After each exception, logs "cannot <action>", calls
// `on_error` and backs off. Returns false if `stop` is requested before an attempt succeeds.
inline bool RetryWithBackoff(std::string_view action, const std::stop_token& stop,
                             const std::function<void()>& attempt,
                             const std::function<void()>& on_error = {}) {
  for (Backoff backoff; !stop.stop_requested(); backoff.WaitForRetry(stop)) {
    try {
      attempt();
      return true;
    } catch (const std::exception& error) {
      if (stop.stop_requested()) break;
      spdlog::warn("cannot {}: {}", action, error.what());
      if (on_error) on_error();
    }
  }
  return false;
}

}  // namespace usher
