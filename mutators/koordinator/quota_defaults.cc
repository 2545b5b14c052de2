#include "admission/hooks/quota_hooks.h"
#include "cache/kinds/quotas.h"
#include "model/kubernetes/pod.h"
#include "mutators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

// Returns the tree id of the quota `parent`, or "". The id is immutable, so only a cache miss reads peers.
std::string FindTreeId(std::string_view parent, ReviewContext& review, const QuotaBindingStore& bindings,
                       const QuotaStore& quotas) {
  if (bindings.GetSyncState() != Store::SyncState::kPending) {
    const std::shared_ptr<const QuotaBindingIndex> index = bindings.GetSnapshot();
    if (const QuotaBinding* cached = index->Find(parent)) return cached->tree_id;
  }
  const std::optional<QuotaTree> tree = quotas.FindTree(review);
  const Quota* peer = tree ? tree->Find(parent) : nullptr;
  if (peer == nullptr) review.AwaitPeer();
  return peer == nullptr ? "" : peer->tree_id;
}

// Gives the shared weight the keys of spec.max. Malformed values are left for validation to report.
void DefaultSharedWeight(MutableValue quota) {
  const Value max_value = quota["spec"]["max"];
  const std::optional<ResourceList> max = ResourceList::FromJsonStrict(max_value);
  if (!max) return;
  const std::string_view weight_json = GetAnnotations(quota)[kQuotaWeightAnnotation].AsString();
  if (weight_json.empty())
    return SetAnnotation(quota, kQuotaWeightAnnotation, max_value ? max->ToJson() : "null");
  const std::optional<ResourceList> submitted = ResourceList::Parse(weight_json);
  if (!submitted) return;
  ResourceList weight;
  for (const auto& [name, quantity] : *max) weight.Set(name, submitted->Find(name).value_or(quantity));
  if (weight != *submitted) SetAnnotation(quota, kQuotaWeightAnnotation, weight.ToJson());
}

}  // namespace

Plugin MakeQuotaDefaultsPlugin(PluginContext& context) {
  const auto& bindings = context.Require<QuotaBindingStore>();
  const auto& quotas = context.Require<QuotaStore>();
  Hook hook = MakeQuotaHook(Phase::kMutate, kCreate);
  hook.mutate = [&](ReviewContext& review, MutableValue quota) {
    if (quota["metadata"]["name"].AsString() == kRootQuota) return;
    const std::string_view parent = GetLabels(quota)[kQuotaParentLabel].AsString();
    if (parent.empty()) {
      SetLabel(quota, kQuotaParentLabel, kRootQuota);
    } else if (parent != kRootQuota && GetLabels(quota)[kQuotaTreeLabel].AsString().empty()) {
      const std::string tree_id = FindTreeId(parent, review, bindings, quotas);
      if (!tree_id.empty()) SetLabel(quota, kQuotaTreeLabel, tree_id);
    }
    DefaultSharedWeight(quota);
  };
  return {.name = "quota-defaults",
          .summary = "Defaults the parent, tree id and shared weight of a new ElasticQuota",
          .mutation_scope = handover::MutationScope::kKoordinatorQuotas,
          .hooks = {hook}};
}

}  // namespace usher::koordinator
