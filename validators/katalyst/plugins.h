#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher::katalyst {

Plugin MakeKatalystAdminQosPlugin(PluginContext& context);
Plugin MakeKatalystAuthPlugin(PluginContext& context);
Plugin MakeKatalystKccPlugin(PluginContext& context);
Plugin MakeKatalystIhpaPlugin(PluginContext& context);
Plugin MakeKatalystOffloadingPlugin(PluginContext& context);
Plugin MakeKatalystOvercommitConfigPlugin(PluginContext& context);
Plugin MakeKatalystQosPlugin(PluginContext& context);
Plugin MakeKatalystRecommendPlugin(PluginContext& context);
Plugin MakeKatalystSpdPlugin(PluginContext& context);
Plugin MakeKatalystTargetsPlugin(PluginContext& context);
Plugin MakeKatalystTidePlugin(PluginContext& context);
Plugin MakeKatalystVpaPlugin(PluginContext& context);

}  // namespace usher::katalyst
