#include "tests/support/process.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <random>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

namespace usher::test {

Process::Process(const Command& command, const Options& options) {
  Command arguments = {"/usr/bin/env"};
  arguments.append_range(options.environment);
  arguments.append_range(command);
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  const std::string stream_paths[] = {directory_ / "in", directory_ / "out", directory_ / "err"};
  for (const std::string& path : stream_paths) WriteFile(path, &path == stream_paths ? options.input : "");

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + command.front());
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int fd = 0; fd < 3; ++fd) dup2(open(stream_paths[fd].c_str(), fd == 0 ? O_RDONLY : O_WRONLY), fd);
  // The child must not inherit this process's listening sockets.
  closefrom(3);
  execv(argv.front(), argv.data());
  _exit(127);
}

Process::~Process() {
  SendSignal(SIGKILL);
  ReapChild(0);
}

void Process::SendSignal(int signal) const {
  if (!status_) kill(pid_, signal);
}

bool Process::IsRunning() {
  ReapChild(WNOHANG);
  return !status_;
}

int Process::WaitForExit() {
  ReapChild(0);
  return status_.value();
}

std::string Process::ReadStdout() const { return ReadFile(directory_ / "out"); }

std::string Process::ReadStderr() const { return ReadFile(directory_ / "err"); }

void Process::ReapChild(int flags) {
  int wait_status = 0;
  if (status_ || waitpid(pid_, &wait_status, flags) != pid_) return;
  status_ = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

ProcessResult RunCommand(const Command& command, const Process::Options& options) {
  Process process(command, options);
  const int status = process.WaitForExit();
  return {status, process.ReadStdout(), process.ReadStderr()};
}

void RunCleanup(const std::function<void()>& cleanup) noexcept {
  try {
    cleanup();
  } catch (const std::exception& error) {
    ADD_FAILURE() << "cannot clean up: " << error.what();
  }
}

uint16_t FindFreePort() {
  // Ports are below Linux's ephemeral range, and sequential, so that no two calls return the same port.
  constexpr unsigned kFirstPort = 12'000;
  constexpr unsigned kPortCount = 20'000;
  static std::atomic<unsigned> next_offset = std::random_device()() % kPortCount;
  for (unsigned attempt = 0; attempt < kPortCount; ++attempt) {
    const auto port = static_cast<uint16_t>(kFirstPort + (next_offset++ % kPortCount));
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    const bool is_free = bind(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    close(fd);
    if (is_free) return port;
  }
  throw std::runtime_error("no loopback port is free");
}

std::chrono::milliseconds WaitUntil(const std::string& description, const std::function<bool()>& condition,
                                    std::chrono::seconds timeout) {
  using std::chrono::milliseconds;
  const auto start = std::chrono::steady_clock::now();
  std::string last_error;
  while (true) {
    try {
      if (condition()) return duration_cast<milliseconds>(std::chrono::steady_clock::now() - start);
    } catch (const std::exception& error) {
      last_error = std::string(": ") + error.what();
    }
    const auto elapsed = std::chrono::steady_clock::now() - start;
    if (elapsed > timeout)
      throw std::runtime_error(fmt::format("timed out waiting for {}{}", description, last_error));
    std::this_thread::sleep_for(
        std::clamp(duration_cast<milliseconds>(elapsed / 10), milliseconds(5), milliseconds(100)));
  }
}

}  // namespace usher::test
