#include "cache/kinds/node_allocator.h"

#include <algorithm>
#include <unordered_set>

namespace usher::kosmos {
namespace {

Tenancy GetTenancy(const KosmosSettings& settings) {
  return settings.is_single_tenant ? Tenancy::kSingleTenant : Tenancy::kMultiTenant;
}

// Builds the NodeState of one node from its pods and their PodScales.
class NodeStateBuilder {
 public:
  NodeStateBuilder(const NodeAllocator& allocator, std::string_view node)
      : allocator_(allocator), state_{.name = node} {}

  // Adds `pod` with `scales`, which name that pod and are sorted by name.
  void AddPod(const CachedObject<PodRequests>* pod, const PodScaleStore::ObjectList& scales) {
    if (pod != nullptr) state_.pods.push_back(pod);
    if (pod != nullptr && !state_.has_multiple_namespaces && pod->GetState() != TrackingState::kFinished) {
      if (!first_namespace_) first_namespace_ = pod->id.GetNamespace();
      state_.has_multiple_namespaces = first_namespace_ != pod->id.GetNamespace();
    }
    std::unordered_set<std::string_view> claimed_containers;
    for (const PodScaleStore::ObjectPtr& scale : scales) {
      const std::optional<ContainerRequests> requests =
          pod != nullptr ? pod->FindContainerRequests(scale->container) : ContainerRequests();
      if (scale->IsCrossNamespace() || !requests) continue;
      if (scales.size() > 1 && !claimed_containers.insert(scale->container).second) continue;
      state_.scale_requests.push_back(
          {scale, scale->id.GetName(), GetSlaBounds(scale->sla_key), pod, requests->amounts,
           allocator_.has_resizer ? requests->requires_restart : PerResource<bool>()});
    }
  }

  // Adds the node's pods except `added_pod_key`, and returns the node's shares.
  NodeShares AllocateRemainingPods(std::string_view added_pod_key = {}) {
    const auto pods = allocator_.pods.ListByIndex(state_.name);
    state_.pods.reserve(pods->size() + 1);
    state_.scale_requests.reserve(pods->size() + 1);
    for (const PodStore::ObjectPtr& pod : *pods) {
      if (pod->id.GetKey() != added_pod_key)
        AddPod(pod.get(), *allocator_.scales.ListByIndex(pod->id.GetKey()));
    }
    if (const NodeStore::ObjectPtr node = allocator_.nodes.Find(state_.name))
      state_.allocatable = node->allocatable;
    return AllocateShares(state_, allocator_.tenancy);
  }

 private:
  // Caches the last lookup, because consecutive pods usually have the same SLA.
  const SlaBounds& GetSlaBounds(std::string_view sla_key) {
    if (std::exchange(last_sla_key_, sla_key) != sla_key) {
      const SlaStore::ObjectPtr sla = allocator_.slas.Find(sla_key);
      last_bounds_ = sla != nullptr ? sla->bounds : SlaBounds();
    }
    return last_bounds_;
  }

  std::string_view last_sla_key_;  // Views a PodScale that state_ keeps alive.
  SlaBounds last_bounds_;
  std::optional<std::string_view> first_namespace_;  // Of the first unfinished pod.
  const NodeAllocator& allocator_;
  NodeState state_;
};

}  // namespace

NodeAllocator NodeAllocator::RequireStores(StoreRegistry& stores, const KosmosSettings& settings) {
  return {stores.Require<PodScaleStore>(), stores.Require<SlaStore>(), stores.Require<PodStore>(),
          stores.Require<NodeStore>(), GetTenancy(settings)};
}

NodeAllocator NodeAllocator::FromExistingStores(const StoreRegistry& stores, const KosmosSettings& settings) {
  return {stores.GetStore<PodScaleStore>(), stores.GetStore<SlaStore>(), stores.GetStore<PodStore>(),
          stores.GetStore<NodeStore>(), GetTenancy(settings)};
}

bool NodeAllocator::IsSynced() const {
  return std::ranges::none_of(
      std::initializer_list<const Store*>{&scales, &slas, &pods, &nodes},
      [](const Store* store) { return store->GetSyncState() == Store::SyncState::kPending; });
}

NodeShares NodeAllocator::AllocateNode(std::string_view node) const {
  return NodeStateBuilder(*this, node).AllocateRemainingPods();
}

NodeShares NodeAllocator::AllocateUnscheduledPod(std::string_view pod_key,
                                                 const PodStore::ObjectPtr& pod) const {
  NodeStateBuilder builder(*this, {});
  builder.AddPod(pod.get(), *scales.ListByIndex(pod_key));
  return builder.AllocateRemainingPods();
}

NodeShares NodeAllocator::AllocateWithPodScale(const PodScaleStore::ObjectPtr& scale,
                                               const PodStore::ObjectPtr& pod) const {
  const auto get_name = [](const PodScaleStore::ObjectPtr& sibling) { return sibling->id.GetName(); };
  const std::string_view name = get_name(scale);
  PodScaleStore::ObjectList siblings = *scales.ListByIndex(scale->pod_key);
  std::erase_if(siblings, [&](const PodScaleStore::ObjectPtr& sibling) { return get_name(sibling) == name; });
  // With generateName, `scale` has no name yet, and must not displace a named PodScale.
  siblings.insert(name.empty() ? siblings.end() : std::ranges::lower_bound(siblings, name, {}, get_name),
                  scale);

  NodeStateBuilder builder(*this, pod != nullptr ? pod->GetNodeName() : "");
  builder.AddPod(pod.get(), siblings);
  return builder.AllocateRemainingPods(scale->pod_key);
}

}  // namespace usher::kosmos
