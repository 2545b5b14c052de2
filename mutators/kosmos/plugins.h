#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher::kosmos {

inline constexpr std::string_view kPodScaleSharesPluginName = "podscale-shares";
Plugin MakePodScaleSharesPlugin(PluginContext& context);
Plugin MakeSlaDefaultsPlugin(PluginContext& context);

}  // namespace usher::kosmos
