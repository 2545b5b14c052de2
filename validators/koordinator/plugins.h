#pragma once

// The plugin factories of this directory. cli/plugins.cc lists them in execution order.

#include "admission/plugin_context.h"

namespace usher::koordinator {

Plugin MakePodAnnotationsPlugin(PluginContext& context);
// Throws std::invalid_argument if entitlements are configured but --plugins does not mention this plugin.
Plugin MakeClassEntitlementsPlugin(PluginContext& context);
Plugin MakeDeprecatedResourcesPlugin(PluginContext& context);
Plugin MakeDeviceAllocationPlugin(PluginContext& context);
Plugin MakeGpuValidationPlugin(PluginContext& context);
Plugin MakeNodeSettingsPlugin(PluginContext& context);
Plugin MakePodAdvicePlugin(PluginContext& context);
Plugin MakePodClassesPlugin(PluginContext& context);
Plugin MakePriorityClassAdvicePlugin(PluginContext& context);
Plugin MakeProfileChecksPlugin(PluginContext& context);
Plugin MakePodQuotasPlugin(PluginContext& context);
Plugin MakeQuotaAdmissionPlugin(PluginContext& context);
Plugin MakeQuotaValidationPlugin(PluginContext& context);
Plugin MakeRequiredLabelsPlugin(PluginContext& context);
Plugin MakeReservationsPlugin(PluginContext& context);
Plugin MakeResourceQuotaAdvicePlugin(PluginContext& context);
Plugin MakeSchedulerConfigPlugin(PluginContext& context);
Plugin MakeNodeSloConflictsPlugin(PluginContext& context);
Plugin MakeSloConfigPlugin(PluginContext& context);

}  // namespace usher::koordinator
