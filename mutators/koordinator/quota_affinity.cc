#include <algorithm>

#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/quotas.h"
#include "model/kubernetes/pod.h"
#include "mutators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

// Returns the quota whose tree restricts `pod`, or nullptr. Here, unlike for charging, Koordinator accepts a
// same-named quota in any namespace, and uses the bound quota if the label names an unknown one.
const QuotaBinding* FindAffinityQuota(const QuotaBindingIndex& index, Value pod,
                                      std::string_view namespace_name) {
  const std::string_view label = GetLabels(pod)[kQuotaNameLabel].AsString();
  const QuotaBinding* quota = index.Find(label.empty() ? namespace_name : label);
  return quota != nullptr ? quota : index.FindByBoundNamespace(namespace_name);
}

bool IsSameRequirement(Value a, Value b) {
  return a["key"] == b["key"] && a["operator"] == b["operator"] &&
         std::ranges::equal(a["values"].GetItems(), b["values"].GetItems());
}

// Adds `requirements` to every node selector term of `pod`, because the terms are ORed.
void AddNodeAffinity(MutableValue pod, Value requirements) {
  const MutableValue terms = pod.EnsureObject("spec")
                                 .EnsureObject("affinity")
                                 .EnsureObject("nodeAffinity")
                                 .EnsureObject("requiredDuringSchedulingIgnoredDuringExecution")
                                 .EnsureArray("nodeSelectorTerms");
  if (terms.empty()) terms.AppendItem(Literal::MakeObject());
  for (const MutableValue term : terms.GetItems()) {
    if (!term.IsObject()) continue;
    const MutableValue expressions = term.EnsureArray("matchExpressions");
    for (const Value requirement : requirements.GetItems()) {
      const auto is_same = [&](Value expression) { return IsSameRequirement(expression, requirement); };
      if (std::ranges::none_of(expressions.GetItems(), is_same)) expressions.AppendItem(requirement);
    }
  }
}

}  // namespace

Plugin MakeQuotaAffinityPlugin(PluginContext& context) {
  const auto& bindings = context.Require<QuotaBindingStore>();
  const auto& profiles = context.Require<QuotaProfileStore>();
  const auto mutate = [&](ReviewContext& review, MutableValue pod) {
    const std::shared_ptr<const QuotaBindingIndex> index = bindings.GetSnapshot();
    const QuotaBinding* quota = FindAffinityQuota(*index, pod, review.GetRequest().namespace_name);
    if (quota == nullptr || quota->tree_id.empty()) return;
    const auto tree_profiles = profiles.ListByIndex(quota->tree_id);
    if (tree_profiles->empty()) return;
    const auto get_id = [](const auto& ptr) { return std::pair(ptr->id.GetNamespace(), ptr->id.GetName()); };
    const Value requirements =
        (*std::ranges::min_element(*tree_profiles, {}, get_id))->requirements.GetRoot();
    // An empty term would match no node.
    if (!requirements.empty()) AddNodeAffinity(pod, requirements);
  };
  return {.name = "quota-affinity",
          .summary = "Adds node affinity for the ElasticQuotaProfile of a new pod's quota tree",
          .opt_in = true,
          .mutation_scope = handover::MutationScope::kKoordinatorPods,
          .hooks = {MakePodMutationHook(context.GetSettings(), mutate)}};
}

}  // namespace usher::koordinator
