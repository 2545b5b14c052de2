#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher::handover {

// Must precede every other pod mutator in the list of plugins.
Plugin MakeHandoverPlugin(PluginContext& context);

}  // namespace usher::handover
