#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "tests/support/paths.h"

namespace usher::test {

using Command = std::vector<std::string>;

// A child process. It is killed when this object is destroyed or the thread that started it exits.
class Process {
 public:
  struct Options {
    std::string input;
    std::vector<std::string> environment;  // NAME=VALUE entries that override the parent's environment.
  };

  explicit Process(const Command& command, const Options& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t GetPid() const { return pid_; }
  void SendSignal(int signal) const;
  bool IsRunning();
  // Returns the exit status, or 128 plus the number of the signal that terminated the process.
  int WaitForExit();

  // Return the output that the process has written so far.
  std::string ReadStdout() const;
  std::string ReadStderr() const;

 private:
  void ReapChild(int flags);

  TempDir directory_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

struct ProcessResult {
  int exit_status;
  std::string standard_output;
  std::string standard_error;
};

// Runs `command` until it exits, and returns its exit status and output.
ProcessResult RunCommand(const Command& command, const Process::Options& options = {});

// Calls `cleanup` from a destructor. An exception fails the test instead of terminating the program.
void RunCleanup(const std::function<void()>& cleanup) noexcept;

// Returns a loopback port that is currently unbound and outside the ephemeral range. Throws if there is none.
uint16_t FindFreePort();

// Polls `condition` until it returns true, treating an exception as false, and returns the elapsed time.
// After `timeout`, throws an error that contains `description`.
std::chrono::milliseconds WaitUntil(const std::string& description, const std::function<bool()>& condition,
                                    std::chrono::seconds timeout = std::chrono::seconds(60));

}  // namespace usher::test
