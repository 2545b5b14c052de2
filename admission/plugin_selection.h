#pragma once

#include <span>
#include <string>
#include <vector>

#include "admission/plugin.h"

namespace usher {

// Returns the `plugins` that `list` enables: "*" enables the default plugins, "foo" enables and "-foo"
// disables a plugin, and the first mention of a name wins. Throws std::invalid_argument for an unknown name.
std::vector<const Plugin*> SelectPlugins(std::span<const Plugin> plugins, std::span<const std::string> list);

// Throws std::invalid_argument if `settings` set the mode of a rule that none of `plugins` has.
void CheckRuleModes(std::span<const Plugin> plugins, const Settings& settings);

}  // namespace usher
