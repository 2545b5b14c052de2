#pragma once

#include <functional>

#include <prometheus/registry.h>

#include "server/http.h"

namespace usher {

// Returns the handler of /metrics, /livez and /readyz. `get_unready_reason` returns what usher is waiting
// for, or "" if it is ready. `before_scrape` updates the time-dependent metrics.
HttpHandler MakeProbeHandler(
    const prometheus::Registry& registry, std::function<std::string_view()> get_unready_reason,
    std::function<void()> before_scrape = [] {});

}  // namespace usher
