#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher::koordinator {

Plugin MakeExtendedResourceSpecPlugin(PluginContext& context);
Plugin MakeGpuResourcesPlugin(PluginContext& context);
Plugin MakeNodeAmplificationPlugin(PluginContext& context);
inline constexpr std::string_view kProfilesPluginName = "profiles";
Plugin MakeProfilesPlugin(PluginContext& context);
Plugin MakeQuotaAffinityPlugin(PluginContext& context);
Plugin MakeQuotaDefaultsPlugin(PluginContext& context);
Plugin MakeReservationProfilesPlugin(PluginContext& context);
Plugin MakeResourceSpecPlugin(PluginContext& context);
inline constexpr std::string_view kTranslationPluginName = "translation";
Plugin MakeTranslationPlugin(PluginContext& context);

}  // namespace usher::koordinator
