#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher {

Plugin MakeAutoscalerAdvicePlugin(PluginContext& context);
Plugin MakeTierResourcesPlugin(PluginContext& context);

}  // namespace usher

namespace usher::workloads {

Plugin MakeNearMissesPlugin(PluginContext& context);
Plugin MakeWorkloadWarningsPlugin(PluginContext& context);

}  // namespace usher::workloads
