#include "controllers/kosmos/plugins.h"

#include "cache/kinds/node_allocator.h"
#include "cluster/event_recorder.h"
#include "model/kosmos/resources.h"
#include "model/kubernetes/resources.h"

namespace usher::kosmos {
namespace {

// Returns `plugin` with the stores and RBAC rules of a controller, including `write_rule`, except in audit
// mode.
Plugin AddControllerAccess(PluginContext& context, Plugin plugin, PolicyRule write_rule) {
  if (context.GetSettings().audit) return plugin;
  NodeAllocator::RequireStores(context, context.GetSettings().kosmos);
  context.Require<CrdNameStore>();
  // RBAC cannot limit `create` to a name.
  plugin.policy_rules = {
      {"coordination.k8s.io", "leases", {"create"}, true},
      {"coordination.k8s.io", "leases", {"get", "update"}, true, {std::string(kLeaseName)}},
      EventRecorder::GetRequiredPolicyRule(),
      std::move(write_rule)};
  return plugin;
}

}  // namespace

// The ListOptions equal those of ReflectorManager's CRD store, so both share one watch.
CrdNameStore::CrdNameStore() : IndexedStore({.resource = GetCrdResource(), .metadata_only = true}) {}

Plugin MakePodScaleRebalancerPlugin(PluginContext& context) {
  const ApiResource scales = GetPodScaleResource();
  const std::string_view summary = "Updates the status of a node's PodScales when their shares change";
  return AddControllerAccess(context, {.name = kRebalancerName, .summary = summary},
                             {.group = scales.group, .resource = scales.plural, .verbs = {"patch"}});
}

Plugin MakePodScaleResizerPlugin(PluginContext& context) {
  const std::string_view summary = "Resizes containers in place to the status.actual of their PodScales";
  return AddControllerAccess(context, {.name = kResizerName, .summary = summary, .opt_in = true},
                             {.resource = "pods/resize", .verbs = {"patch"}});
}

}  // namespace usher::kosmos
