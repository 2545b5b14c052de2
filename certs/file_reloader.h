#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include <prometheus/counter.h>

namespace usher {

// Receives the contents of the files. Throws if they are invalid, leaving the previous contents in use.
using LoadCallback = std::function<void(const std::vector<std::string>& contents)>;

// Calls `load` now, and returns a thread that calls it whenever the files at `paths` have changed, checking
// every `period`. Throws if the first load fails; later failures are logged and counted in `errors`.
std::jthread StartFileReloader(const std::vector<std::string>& paths, std::chrono::nanoseconds period,
                               const LoadCallback& load, prometheus::Counter& errors);

}  // namespace usher
