#include "admission/plugin_context.h"

namespace usher {

Plugin PluginContext::MakePlugin(Factory factory) {
  Plugin plugin = factory(*this);
  plugin.stores = TakeRequiredStores();
  for (const Store* store : plugin.stores) {
    const ListOptions& options = store->GetListOptions();
    if (options.conflict_domain == nullptr) continue;
    plugin.policy_rules.push_back({options.resource.group, options.resource.plural, {"list", "watch"}});
    plugin.policy_rules.push_back(
        {"admissionregistration.k8s.io", "validatingwebhookconfigurations", {"list", "watch"}});
    plugin.policy_rules.push_back({"coordination.k8s.io", "leases", {"create"}, true});
    plugin.policy_rules.push_back({"coordination.k8s.io",
                                   "leases",
                                   {"get", "update"},
                                   true,
                                   {GetWriteLogName(*options.conflict_domain)}});
  }
  return plugin;
}

}  // namespace usher
