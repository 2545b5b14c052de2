#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/quota_hooks.h"
#include "cache/kinds/core.h"
#include "cache/kinds/quotas.h"
#include "json/json_writer.h"
#include "model/apimachinery/labels.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/quotas/checks.h"
#include "validators/koordinator/ratchet_key.h"

namespace usher::koordinator {
namespace {

// Compares by value, because koord-scheduler rewrites `cpu: 4` as "4", and 2048Mi as 2Gi.
bool HasEqualQuantities(Value first, Value second) {
  if (first == second) return true;
  const std::optional<ResourceList> quantities = ResourceList::FromJsonStrict(first);
  return quantities && quantities == ResourceList::FromJsonStrict(second);
}

// ElasticQuota has no status subresource, so most updates are koord-scheduler's, which must not be
// coordinated.
bool IsTreeUnchanged(Value object, Value old_object) {
  const auto is_equal = [&](Value (*get_map)(Value), std::string_view key) {
    return get_map(object)[key].AsString() == get_map(old_object)[key].AsString();
  };
  return is_equal(GetLabels, kQuotaParentLabel) && is_equal(GetLabels, kQuotaIsParentLabel) &&
         is_equal(GetLabels, kQuotaTreeLabel) && is_equal(GetAnnotations, kQuotaNamespacesAnnotation) &&
         HasEqualQuantities(object["spec"]["min"], old_object["spec"]["min"]) &&
         HasEqualQuantities(object["spec"]["max"], old_object["spec"]["max"]);
}

// Reports the name of `quota`, and each namespace that it lists, if another quota in `tree` has the same.
void ValidateUniqueness(ReviewContext& review, const QuotaTree& tree, const Quota& quota) {
  const auto find_other = [&](const std::vector<const Quota*>& candidates) {
    const auto other = std::ranges::find_if(candidates, [&](const Quota* candidate) {
      return candidate->name != quota.name || candidate->namespace_name != quota.namespace_name;
    });
    return other == candidates.end() ? nullptr : *other;
  };
  const Quota* duplicate = find_other(tree.ListByName(quota.name));
  if (duplicate != nullptr && review.GetRequest().operation == kCreate) {
    review.Deny(
        kQuotaUnique, FieldPath("metadata.name"), quota.name,
        "must be unique cluster-wide, and exists in namespace " + QuoteString(duplicate->namespace_name));
  }
  for (const std::string& namespace_name : quota.namespaces) {
    const Quota* other = find_other(tree.ListByBoundNamespace(namespace_name));
    if (other == nullptr) continue;
    review.Deny(kQuotaNamespaces, FieldPath::ForAnnotation(kQuotaNamespacesAnnotation),
                MakeRatchetKey({namespace_name, other->name}),
                fmt::format(R"(Duplicate value: {}: quota "{}" already lists this namespace)",
                            QuoteString(namespace_name), other->name));
  }
}

// Returns `children` for a message, or "" if there are none.
std::string DescribeChildren(const std::vector<const Quota*>& children) {
  return children.empty() ? "" : FormatFirstAndCount(children.front()->name, children.size());
}

struct QuotaValidator {
  void operator()(ReviewContext& review, Value object) const {
    const Value old_object = review.GetRequest().old_object;
    if (review.GetRequest().operation == kDelete) return ValidateDelete(review, Quota(object));
    if (!old_object) return ValidateWrite(review, object, nullptr);
    if (IsTreeUnchanged(object, old_object))
      return ValidateChangedQuotaAnnotations(object, old_object, review);
    const Quota old_quota(old_object);
    ValidateWrite(review, object, &old_quota);
  }

  void ValidateWrite(ReviewContext& review, Value object, const Quota* old_quota) const {
    const Quota quota(object);
    if (old_quota != nullptr && (quota.name == kRootQuota || quota.name == kSystemQuota)) {
      return review.Deny(kQuotaBuiltIn, FieldPath("metadata.name"), quota.name,
                         "is built in: its spec, parent, is-parent, tree-id and namespaces cannot change");
    }
    const std::optional<QuotaTree> tree = quotas.FindTree(review);
    if (!tree) return;
    ValidateQuotaFields(object, quota, review);
    ValidateUniqueness(review, *tree, quota);
    if (quota.name == kRootQuota) return;
    if (old_quota != nullptr && old_quota->is_parent != quota.is_parent)
      ValidateIsParentChange(review, *tree, *old_quota);
    ValidateQuotaTree(review, *tree, quota, old_quota);
  }

  void ValidateIsParentChange(ReviewContext& review, const QuotaTree& tree, const Quota& old_quota) const {
    const std::string dependents = old_quota.is_parent
                                       ? DescribeChildren(tree.ListChildren(old_quota.name, old_quota.name))
                                       : DescribeBoundPods(review, old_quota);
    if (dependents.empty()) return;
    review.Deny(
        kQuotaIsParent, FieldPath::ForLabel(kQuotaIsParentLabel),
        GetLabels(review.GetRequest().object)[kQuotaIsParentLabel],
        old_quota.is_parent
            ? fmt::format("must remain true while the quota has children ({}); move them first", dependents)
            : fmt::format("cannot become true while the quota has pods ({}); move them first", dependents));
  }

  void ValidateDelete(ReviewContext& review, const Quota& quota) const {
    const auto deny = [&](const Rule& rule, std::string message) {
      review.Deny(rule, FieldPath("metadata.name"), quota.name, std::move(message));
    };
    if (quota.name == kRootQuota || quota.name == kSystemQuota || quota.name == kDefaultQuota)
      return deny(kQuotaBuiltIn, "is built in, and cannot be deleted");
    const std::optional<QuotaTree> tree = quotas.FindTree(review);
    if (!tree) return;
    std::vector<const Quota*> children = tree->ListChildren(quota.name, quota.name);
    // The namespace controller deletes quotas in the order of their names, and stops at the first denial.
    if (!children.empty() && IsTerminating(review, quota))
      std::erase_if(children, [&](const Quota* child) { return IsTerminating(review, *child); });
    if (!children.empty()) {
      review.AwaitPeer();
      deny(kQuotaDelete,
           fmt::format("has children ({}); delete or move them first", DescribeChildren(children)));
    }
    if (const std::string pods = DescribeReferencingPods(review, quota); !pods.empty())
      deny(kQuotaDelete,
           fmt::format("is referenced by pods ({}); delete them first, even if terminated", pods));
  }

  // Returns pods that use `quota` through their label or namespace, for a message, or "" if there are none.
  std::string DescribeBoundPods(ReviewContext& review, const Quota& quota) const {
    if (std::string pods = DescribeReferencingPods(review, quota); !pods.empty()) return pods;
    std::vector<std::string_view> namespaces = {quota.name};
    namespaces.append_range(quota.namespaces);
    for (const std::string_view name : namespaces) {
      // The name becomes part of a URL, and an invalid name cannot be an existing namespace.
      const auto* store = IsDnsSubdomain(name) ? review.List(pods_by_namespace, name) : nullptr;
      if (store == nullptr) continue;
      if (const auto pods = store->ListByIndex(name); !pods->empty())
        return "such as " + pods->front()->id.GetKey();
    }
    return "";
  }

  // Confirms cached pods with a live read, because the last one may have just been deleted.
  std::string DescribeReferencingPods(ReviewContext& review, const Quota& quota) const {
    const auto pods = pods_by_quota.ListByIndex(quota.name);
    if (pods->empty()) return "";
    if (pods_by_quota.GetSyncState() != Store::SyncState::kComplete) {
      const auto* live =
          review.ListWithLabels(pods_by_namespace, fmt::format("{}={}", kQuotaNameLabel, quota.name));
      if (live == nullptr || live->ListAll().empty()) return "";
    }
    return FormatFirstAndCount(pods->front()->id.GetKey(), pods->size());
  }

  bool IsTerminating(ReviewContext& review, const Quota& quota) const {
    const auto quota_namespace = review.Find(namespace_store, "", quota.namespace_name);
    return quota_namespace != nullptr && quota_namespace->is_terminating;
  }

  const QuotaStore& quotas;
  const QuotaMemberStore& pods_by_quota;
  const PodNameStore& pods_by_namespace;
  const NamespaceStore& namespace_store;
};

}  // namespace

Plugin MakeQuotaValidationPlugin(PluginContext& context) {
  Hook hook = MakeQuotaHook(Phase::kValidate, kCreate | kUpdate | kDelete);
  hook.validate = QuotaValidator{context.Require<QuotaStore>(), context.Require<QuotaMemberStore>(),
                                 context.Require<PodNameStore>(), context.Require<NamespaceStore>()};
  return {.name = "quota-validation",
          .summary = "Validates ElasticQuotas and the tree that they form",
          .rules = {&kQuotaBuiltIn, &kQuotaUnique, &kQuotaNamespaces, &kQuotaNonNegative, &kQuotaMinWithinMax,
                    &kQuotaMaxCoversUsed, &kQuotaIsParent, &kQuotaTreeId, &kQuotaParent, &kQuotaCycle,
                    &kQuotaKeys, &kQuotaMinSum, &kQuotaGuarantee, &kQuotaDelete},
          .hooks = {hook}};
}

}  // namespace usher::koordinator
