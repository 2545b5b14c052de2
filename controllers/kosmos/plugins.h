#pragma once

#include "admission/plugin_context.h"
#include "cache/indexed_store.h"

namespace usher::kosmos {

inline constexpr std::string_view kLeaseName = "usher-podscales";
inline constexpr std::string_view kRebalancerName = "podscale-rebalancer";

// The names of the installed CRDs.
struct CrdNameStore : IndexedStore<EmptyProjection> {
  CrdNameStore();
};

// Return the plugins of the PodScale controllers, which have no hooks and only declare stores and RBAC rules.
Plugin MakePodScaleRebalancerPlugin(PluginContext& context);
Plugin MakePodScaleResizerPlugin(PluginContext& context);

}  // namespace usher::kosmos
