#pragma once

#include <chrono>

namespace usher {

// Returns the number of CPUs that this process's affinity and cgroup quota allow, at least 1.
unsigned GetUsableCpuCount();

// Fixes glibc's adaptive malloc thresholds, so that the memory of a large request is returned to the kernel.
void ConfigureAllocator();

// Blocks SIGTERM and SIGINT. Construct it before any thread starts, so that all inherit the signal mask.
class StopSignal {
 public:
  StopSignal();
  // Waits for either signal, and returns whether it was SIGTERM.
  bool WaitForSignal() const;
  // Waits for either signal, for at most `timeout`.
  void WaitForNextSignal(std::chrono::nanoseconds timeout) const;
};

}  // namespace usher
