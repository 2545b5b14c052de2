#include "base/subprocess.h"

#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/result.h"

namespace usher {
namespace {

constexpr size_t kMaxOutputBytes = size_t{1} << 20;
constexpr int kPollIntervalMilliseconds = 10;

std::vector<std::string> BuildEnvironment(const SubprocessOptions& options) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!options.environment.contains(variable.substr(0, variable.find('=')))) entries.push_back(variable);
  }
  for (const auto& [name, value] : options.environment) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> MakeNullTerminatedArray(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

// Starts the process with `stdout_fd` as its stdout and sets `pid`. Returns an errno value, or 0 on success.
int SpawnProcess(const SubprocessOptions& options, int stdout_fd, pid_t& pid) {
  std::vector<std::string> arguments = options.arguments;
  std::vector<std::string> environment = BuildEnvironment(options);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, stdout_fd, STDOUT_FILENO);
  if (!options.inherits_stdin)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // The server blocks SIGTERM and SIGINT, and the child would inherit that signal mask.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t empty_mask;
  sigemptyset(&empty_mask);
  posix_spawnattr_setsigmask(&attributes, &empty_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawnp(&pid, arguments.front().c_str(), &actions, &attributes,
                   MakeNullTerminatedArray(arguments).data(), MakeNullTerminatedArray(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Appends `fd` to `output` until end of file, then reaps `pid` and sets its wait `status`. Returns an error
// if the process must be killed instead.
Status WaitForProcess(const SubprocessOptions& options, pid_t pid, int fd, std::string& output, int& status) {
  pollfd poller{.fd = fd, .events = POLLIN, .revents = 0};
  while (poller.fd >= 0 || waitpid(pid, &status, WNOHANG) == 0) {
    if (options.stop_token.stop_requested()) return Error("canceled");
    if (Deadline::clock::now() >= options.deadline) return Error("timed out");
    if (poll(&poller, 1, kPollIntervalMilliseconds) <= 0) continue;
    char buffer[4096];
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer));
    if (count > 0) {
      output.append(buffer, count);
    } else {
      poller.fd = -1;  // poll ignores a negative descriptor, and only sleeps.
    }
    if (output.size() > kMaxOutputBytes) return Error("the process wrote more than 1 MiB to stdout");
  }
  return {};
}

}  // namespace

std::string RunSubprocess(const SubprocessOptions& options) {
  int pipe_fds[2];
  if (pipe2(pipe_fds, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe2");
  pid_t pid = 0;
  const int error = SpawnProcess(options, pipe_fds[1], pid);
  close(pipe_fds[1]);
  std::string output;
  int status = 0;
  const Status waited = error == 0 ? WaitForProcess(options, pid, pipe_fds[0], output, status) : Status();
  close(pipe_fds[0]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start the process");
  if (!waited) {
    kill(pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    throw std::runtime_error(waited.error());
  }
  if (WIFSIGNALED(status)) throw std::runtime_error(fmt::format("terminated by signal {}", WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0)
    throw std::runtime_error(fmt::format("the process exited with status {}", WEXITSTATUS(status)));
  return output;
}

}  // namespace usher
