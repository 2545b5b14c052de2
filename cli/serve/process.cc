#include "cli/serve/process.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <fstream>

#include <malloc.h>
#include <sched.h>

namespace usher {
namespace {

sigset_t GetStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signals;
}

}  // namespace

unsigned GetUsableCpuCount() {
  cpu_set_t allowed;
  long cpu_count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  long quota = 0;
  long period = 0;
  // Without a quota the first field is "max", and the extraction fails.
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0)
    cpu_count = std::min(cpu_count, (quota + period - 1) / period);
  return static_cast<unsigned>(std::max(cpu_count, 1L));
}

void ConfigureAllocator() {
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  // M_MMAP_THRESHOLD also disables the adaptive trim threshold, whose default would trim after most reviews.
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
}

StopSignal::StopSignal() {
  const sigset_t signals = GetStopSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A closed log pipe must not terminate the server.
  std::signal(SIGPIPE, SIG_IGN);
}

bool StopSignal::WaitForSignal() const {
  const sigset_t signals = GetStopSignals();
  int received = 0;
  sigwait(&signals, &received);
  return received == SIGTERM;
}

void StopSignal::WaitForNextSignal(std::chrono::nanoseconds timeout) const {
  const sigset_t signals = GetStopSignals();
  const std::timespec time{.tv_sec = timeout.count() / std::nano::den,
                           .tv_nsec = timeout.count() % std::nano::den};
  while (sigtimedwait(&signals, nullptr, &time) < 0 && errno == EINTR) {
  }
}

}  // namespace usher
