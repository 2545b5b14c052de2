#pragma once

#include <span>

#include "cli/flags/flags.h"

namespace usher {

// Sets `flags` from the YAML map in `file`, whose keys are flag names without the dashes. Other keys must
// name one of `ignored_flags`, which belong to other commands. Throws an error that names the file and the
// key.
void ApplyConfigFile(const std::string& file, std::span<const Flag> flags,
                     std::span<const Flag> ignored_flags = {});

// Returns the items of the list `value`, or splits a scalar at commas. Throws std::invalid_argument
// otherwise.
std::vector<std::string> ParseConfigList(Value value);

}  // namespace usher
