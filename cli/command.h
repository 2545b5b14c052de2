#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/flags/flags.h"

namespace usher {

enum ExitStatus { kSuccess = 0, kDenied = 1, kError = 2 };

// The definition of a subcommand. `flags` write to options that `run` owns.
struct Command {
  struct Arguments {
    std::string placeholder;  // Empty if the command has no positional arguments.
    std::string help;
    bool is_variadic = false;  // If true, one or more are required; otherwise one is optional.
  };

  std::string name;
  std::string summary;
  std::string examples;
  Arguments arguments;
  std::vector<Flag> flags;
  std::function<ExitStatus(const std::vector<std::string>& arguments)> run;  // Throws on invalid input.
};

// Returns every subcommand, each with new default options.
std::vector<Command> MakeCommands();
Command MakeReviewCommand();
Command MakeScanCommand();
Command MakeRulesCommand();

// Returns --config, bound to `file`. Every command accepts it, and applies it before the other flags.
Flag MakeConfigFlag(std::string& file);

// Parses `argv`, runs the selected subcommand and returns its ExitStatus. Prints errors to standard error.
int RunCommandLine(int argc, const char* const* argv);

}  // namespace usher
