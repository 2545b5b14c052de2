#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher::katalyst {

Plugin MakeNodeOvercommitPlugin(PluginContext& context);
Plugin MakeReclaimedTranslationPlugin(PluginContext& context);
Plugin MakeKatalystSpdNamePlugin(PluginContext& context);
Plugin MakeKatalystVpaResourcesPlugin(PluginContext& context);

}  // namespace usher::katalyst
