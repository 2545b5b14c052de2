#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/katalyst_workloads.h"
#include "model/katalyst/names.h"
#include "mutators/katalyst/plugins.h"

namespace usher::katalyst {
namespace {

// Returns an SPD in `spds` that targets `workload`, preferably the one with the same name, or nullptr.
SpdStore::ObjectPtr FindWorkloadSpd(const SpdStore& spds, std::string_view kind,
                                    const CachedObject<Workload>& workload) {
  if (!workload.enables_spd) return nullptr;
  const auto targets_workload = [&](const SpdStore::ObjectPtr& spd) {
    return spd->target.IsReferenceTo(kind, workload.id.GetName());
  };
  if (auto spd = spds.Find(workload.id.GetKey()); spd && targets_workload(spd)) return spd;
  const auto candidates = spds.ListByIndex(workload.id.GetNamespace());
  const auto found = std::ranges::find_if(*candidates, targets_workload);
  return found == candidates->end() ? nullptr : *found;
}

// Returns the SPD of an ancestor of `pod`, or else of a workload whose selector matches `pod`, or nullptr.
SpdStore::ObjectPtr FindPodSpd(const SpdStore& spds, const WorkloadLister& workloads, ReviewContext& review,
                               Value pod) {
  const std::string_view namespace_name = review.GetRequest().namespace_name;
  for (const auto& [kind, workload] : workloads.ListAncestors(review, namespace_name, pod)) {
    if (auto spd = FindWorkloadSpd(spds, kind, *workload)) return spd;
  }
  const Value labels = GetLabels(pod);
  for (const WorkloadStore* store : workloads.GetStores()) {
    const auto candidates = store->ListByIndex(namespace_name);
    for (const WorkloadStore::ObjectPtr& workload : *candidates) {
      if (!workload->selector->Matches(labels)) continue;
      if (auto spd = FindWorkloadSpd(spds, store->GetListOptions().resource.kind, *workload)) return spd;
    }
  }
  return nullptr;
}

void SetSpdName(const SpdStore& spds, const WorkloadLister& workloads, ReviewContext& review,
                MutableValue pod) {
  const std::string_view namespace_name = review.GetRequest().namespace_name;
  if (spds.ListByIndex(namespace_name)->empty()) return;
  const Value spd_name = GetAnnotations(pod)[kSpdNameAnnotation];
  if (spd_name && spds.Find(ObjectId(namespace_name, spd_name.AsString()).GetKey()) != nullptr) return;
  if (const auto spd = FindPodSpd(spds, workloads, review, pod))
    SetAnnotation(pod, kSpdNameAnnotation, spd->id.GetName());
}

}  // namespace

Plugin MakeKatalystSpdNamePlugin(PluginContext& context) {
  const auto spds = std::cref(context.Require<SpdStore>());
  const WorkloadLister workloads(context, context.GetSettings().katalyst);
  return {
      .name = "katalyst-spd-name",
      .summary = "Annotates a new pod with the name of its workload's ServiceProfileDescriptor",
      .mutation_scope = handover::MutationScope::kKatalystPods,
      .hooks = {MakePodMutationHook(context.GetSettings(), std::bind_front(SetSpdName, spds, workloads))}};
}

}  // namespace usher::katalyst
