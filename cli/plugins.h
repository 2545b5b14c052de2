#pragma once

#include <span>

#include "admission/plugin_context.h"

namespace usher {

// Returns the factory of every plugin, in execution order.
std::span<const PluginContext::Factory> GetPluginFactories();

}  // namespace usher
