#pragma once

#include <chrono>

namespace usher {

using Deadline = std::chrono::steady_clock::time_point;

// Returns the deadline that is `timeout` from now.
inline Deadline MakeDeadline(std::chrono::steady_clock::duration timeout) {
  return std::chrono::steady_clock::now() + timeout;
}

}  // namespace usher
