#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "base/deadline.h"

namespace usher {

struct SubprocessOptions {
  std::vector<std::string> arguments;              // argv, with no shell; argv[0] is resolved in PATH.
  std::map<std::string, std::string> environment;  // Overrides the inherited variables.
  bool inherits_stdin = false;                     // If false, stdin is /dev/null.
  Deadline deadline = Deadline::max();
  std::stop_token stop_token;
};

// Runs a process to completion and returns its stdout; stderr is inherited. Throws std::system_error if the
// process cannot start, and std::runtime_error if it fails. Kills the process, and throws, if it writes more
// than 1 MiB, the deadline passes or a stop is requested.
std::string RunSubprocess(const SubprocessOptions& options);

}  // namespace usher
