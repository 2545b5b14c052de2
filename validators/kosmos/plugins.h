#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher::kosmos {

Plugin MakePodScaleValidationPlugin(PluginContext& context);
Plugin MakeSlaValidationPlugin(PluginContext& context);

}  // namespace usher::kosmos
