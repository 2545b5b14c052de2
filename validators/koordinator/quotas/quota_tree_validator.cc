#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "json/json_writer.h"
#include "validators/koordinator/quotas/checks.h"
#include "validators/koordinator/ratchet_key.h"

namespace usher::koordinator {
namespace {

// Validates one quota against its relatives. A violation that involves several children is reported once.
struct QuotaTreeValidator {
  using Relatives = std::span<const Quota* const>;
  using Bound = ResourceList Quota::*;

  void Validate() {
    const bool tree_id_changed = old_quota != nullptr && old_quota->tree_id != quota.tree_id;
    if (tree_id_changed) {
      review.Deny(kQuotaTreeId, FieldPath::ForLabel(kQuotaTreeLabel), quota.tree_id,
                  "field is immutable; must remain " + QuoteString(old_quota->tree_id));
    }
    // A child's min has a subset of its parent's resources. Its max has the same resources, or a subset with
    // --quota-subset-keys.
    if (const Quota* parent = ValidateParent()) {
      const Relatives parents(&parent, 1);
      if (!tree_id_changed) ValidateTreeId(parents, "parent");
      ForbidExtraResources(&Quota::min, parents, "parent");
      ForbidExtraResources(&Quota::max, parents, "parent");
      if (!settings.allow_subset_keys) RequireResources(&Quota::max, parents, "parent");
      if (!quota.skips_sum_checks) ValidateSiblingSum(*parent);
    }
    if (!tree_id_changed) ValidateTreeId(children, "child");
    RequireResources(&Quota::min, children, "child");
    RequireResources(&Quota::max, children, "child");
    if (!settings.allow_subset_keys) ForbidExtraResources(&Quota::max, children, "child");
    if (quota.skips_sum_checks) return;
    ValidateChildSum();
    ValidateGuarantee();
  }

  // Returns the parent, or nullptr if that is the root, does not exist or forms a cycle.
  const Quota* ValidateParent() {
    if (quota.IsUnderRoot()) return nullptr;
    const auto deny = [&](const Rule& rule, std::string message) {
      review.Deny(rule, FieldPath::ForLabel(kQuotaParentLabel), quota.parent, std::move(message));
    };
    if (has_cycle) {
      deny(kQuotaCycle,
           "forms a cycle; must not be " + QuoteString(quota.name) + " or one of its descendants");
    } else if (ancestry.ancestors.empty()) {
      review.AwaitPeer();
      deny(kQuotaParent, "no such quota exists; create it first, or set another parent");
    } else {
      if (!ancestry.ancestors.front()->is_parent)
        deny(kQuotaParent, fmt::format("is not a parent quota; label it {}=true first", kQuotaIsParentLabel));
      return ancestry.ancestors.front();
    }
    return nullptr;
  }

  void ValidateTreeId(Relatives relatives, std::string_view relation) {
    const auto other = std::ranges::find_if(
        relatives, [&](const Quota* relative) { return relative->tree_id != quota.tree_id; });
    if (other == relatives.end()) return;
    review.Deny(kQuotaTreeId, FieldPath::ForLabel(kQuotaTreeLabel),
                MakeRatchetKey({quota.tree_id, relation, (*other)->name}),
                fmt::format(R"(Invalid value: "{}": must equal the tree id of {} quota "{}" ("{}"))",
                            quota.tree_id, relation, (*other)->name, (*other)->tree_id));
  }

  void ForbidExtraResources(Bound bound, Relatives relatives, std::string_view relation) {
    for (const auto& [resource, quantity] : quota.*bound) {
      const auto other = std::ranges::find_if(
          relatives, [&](const Quota* relative) { return !(relative->*bound).Has(resource); });
      if (other != relatives.end()) DenyResource(bound, resource, **other, relation);
    }
  }

  void RequireResources(Bound bound, Relatives relatives, std::string_view relation) {
    std::map<std::string_view, const Quota*> missing;
    for (const Quota* relative : relatives) {
      for (const auto& [resource, quantity] : relative->*bound) {
        if (!(quota.*bound).Has(resource)) missing.try_emplace(resource, relative);
      }
    }
    for (const auto& [resource, relative] : missing) DenyResource(bound, resource, *relative, relation);
  }

  // Reports that only one of the quota and `relative` has `resource` in `bound`.
  void DenyResource(Bound bound, std::string_view resource, const Quota& relative,
                    std::string_view relation) {
    const bool is_min = bound == &Quota::min;
    const std::string_view verb = is_min ? "guarantee" : "limit";
    const std::string subject = fmt::format(R"({} quota "{}")", relation, relative.name);
    const bool parent_has_resource = (quota.*bound).Has(resource) == (relation == "child");
    std::string_view fix = parent_has_resource ? "; --quota-subset-keys would allow this"
                                               : "; with --quota-subset-keys, a parent can gain a resource "
                                                 "before its children and lose it after them";
    if (is_min || settings.allow_subset_keys) fix = "";
    review.Deny(kQuotaKeys, is_min ? MakeMinPath(resource) : MakeMaxPath(resource),
                MakeRatchetKey({resource, relation, relative.name}),
                (quota.*bound).Has(resource)
                    ? fmt::format("Forbidden: {} does not {} {}{}", subject, verb, resource, fix)
                    : fmt::format("Required value: {} {}s {}{}", subject, verb, resource, fix));
  }

  static ResourceList SumMinimums(Relatives quotas) {
    ResourceList sum;
    for (const Quota* term : quotas) sum += term->min;
    return sum;
  }

  // Writes that bypassed usher can exceed the parent's min. Both sum checks therefore only
  // warn of an update that does not increase the excess.
  void ValidateSiblingSum(const Quota& parent) {
    ResourceList sum = SumMinimums(tree.ListChildren(parent.name, quota.name));
    sum += quota.min;
    for (const auto& [resource, total] : sum) {
      if (total <= parent.min[resource]) continue;
      const Quantity min = quota.min[resource];
      const bool is_no_worse =
          old_quota != nullptr && old_quota->parent == parent.name && min <= old_quota->min[resource];
      review.Report(
          kQuotaMinSum, is_no_worse ? Severity::kWarn : Severity::kDeny, MakeMinPath(resource),
          MakeRatchetKey({min.ToString(), parent.name}),
          fmt::format(R"(Invalid value: "{}": the sum with its siblings ({}) must not exceed the min )"
                      R"(of parent quota "{}" ({}))",
                      min.ToString(), total.ToString(), parent.name, parent.min[resource].ToString()));
    }
  }

  void ValidateChildSum() {
    for (const auto& [resource, total] : SumMinimums(children)) {
      const Quantity min = quota.min[resource];
      if (total <= min) continue;
      const bool is_no_worse = old_quota != nullptr && min >= old_quota->min[resource];
      review.Report(
          kQuotaMinSum, is_no_worse ? Severity::kWarn : Severity::kDeny, MakeMinPath(resource),
          min.ToString(),
          fmt::format("must be at least {}, the sum of the min of its children ({})", total.ToString(),
                      FormatFirstAndCount(children.front()->name, children.size())));
    }
  }

  void ValidateGuarantee() {
    if (!settings.guarantee_usage || quota.tree_id.empty() || (quota.IsUnderRoot() && !quota.is_parent))
      return;
    // ValidateParent has reported a cycle or a missing parent.
    if (has_cycle || (ancestry.ancestors.empty() && !quota.IsUnderRoot())) return;
    if (tree.CanGuarantee(quota, ancestry)) return;
    review.Deny(
        kQuotaGuarantee, FieldPath("spec.min"), MakeRatchetKey({quota.min.ToJson(), quota.parent}),
        fmt::format("Invalid value: {}: exceeds the quota's guarantee ({}), and no ancestor's guarantee "
                    "covers the excess",
                    quota.min.ToJson(), quota.guaranteed.ToJson()));
  }

  ReviewContext& review;
  const QuotaTree& tree;
  const Quota& quota;
  const Quota* old_quota;
  const QuotaSettings& settings = review.GetSettings().koordinator.quota;
  QuotaTree::Ancestry ancestry = tree.GetAncestry(quota);
  bool has_cycle = ancestry.end == QuotaTree::Ancestry::End::kOwnCycle;
  std::vector<const Quota*> children = tree.ListChildren(quota.name, quota.name);
};

}  // namespace

void ValidateQuotaTree(ReviewContext& review, const QuotaTree& tree, const Quota& quota,
                       const Quota* old_quota) {
  QuotaTreeValidator{review, tree, quota, old_quota}.Validate();
}

}  // namespace usher::koordinator
