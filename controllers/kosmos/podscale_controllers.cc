#include "controllers/kosmos/podscale_controllers.h"

#include "cluster/leader_election.h"
#include "controllers/kosmos/node_reconciler.h"
#include "controllers/kosmos/plugins.h"
#include "model/kosmos/resources.h"

namespace usher::kosmos {

std::jthread StartPodScaleControllers(ApiClient& client, const Pipeline& pipeline,
                                      ChangeNotifier& sync_notifier, prometheus::Registry& registry) {
  std::vector<ReconcileFunction> functions;
  if (pipeline.IsEnabled(kRebalancerName)) functions.push_back(RebalancePodScales);
  if (pipeline.IsEnabled(kResizerName)) functions.push_back(ResizeContainers);
  const Settings& settings = pipeline.GetSettings();
  if (settings.audit || functions.empty()) return {};
  auto& is_leader = RegisterMetric<prometheus::Gauge>(registry, "usher_podscale_leader").Add({});
  CounterFamily& write_counters = RegisterMetric(registry, "usher_podscale_writes_total");
  return std::jthread([&, functions](const std::stop_token& stop) {
    const auto allocator = NodeAllocator::FromExistingStores(pipeline.GetPluginContext(), settings.kosmos)
                               .CopyWithResizer(pipeline.IsEnabled(kResizerName));
    const CrdNameStore& crds = pipeline.GetPluginContext().GetStore<CrdNameStore>();
    // A replica whose stores are not synced would hold the Lease without reconciling.
    const auto can_lead = [&] {
      return crds.GetSyncState() != Store::SyncState::kPending &&
             crds.Find(GetPodScaleResource().GetFullName()) != nullptr && allocator.IsSynced();
    };
    const auto run_term = [&](const std::stop_token& term_stop) {
      EventRecorder recorder(client);
      const NodeReconciler reconciler(allocator, sync_notifier, functions,
                                      {client, recorder, write_counters});
      is_leader.Set(1);
      sync_notifier.WaitUntil([] { return false; }, term_stop);
      is_leader.Set(0);
    };
    const Lease::Options lease{settings.own_namespace, std::string(kLeaseName),
                               LeaderElection::GenerateIdentity()};
    while (sync_notifier.WaitUntil(can_lead, stop)) {
      const LeaderElection election(client, lease, {}, run_term);
      sync_notifier.WaitUntil(std::not_fn(can_lead), stop);
    }
  });
}

}  // namespace usher::kosmos
