#pragma once

// The rules and checks of the plugin `quota-validation`.

#include "admission/review_context.h"
#include "model/koordinator/quota_tree.h"

namespace usher::koordinator {

inline constexpr Rule kQuotaBuiltIn{"quota.builtin", Severity::kDeny,
                                    "The root or system quota is changed, or a built-in quota is deleted"};
inline constexpr Rule kQuotaUnique{"quota.unique", Severity::kDeny,
                                   "A new quota has the same name as a quota in another namespace"};
inline constexpr Rule kQuotaNamespaces{"quota.namespaces", Severity::kDeny,
                                       "Two quotas list the same namespace; warns if the list is malformed"};
inline constexpr Rule kQuotaNonNegative{
    "quota.non-negative", Severity::kDeny,
    "A quantity in a quota's `min`, `max` or `shared-weight` is negative or malformed"};
inline constexpr Rule kQuotaMinWithinMax{"quota.min-le-max", Severity::kDeny,
                                         "A resource in a quota's `min` has a lower `max`, or no `max`"};
inline constexpr Rule kQuotaMaxCoversUsed{
    "quota.max-ge-used", Severity::kDeny,
    "A quota's `max` is below the usage of a strictly checked resource, or the list of those is malformed"};
inline constexpr Rule kQuotaIsParent{"quota.is-parent", Severity::kDeny,
                                     "A quota with children becomes a leaf, or a quota with pods a parent"};
inline constexpr Rule kQuotaTreeId{"quota.tree-id", Severity::kDeny,
                                   "A quota's tree id changes, or differs from its parent's or a child's"};
inline constexpr Rule kQuotaParent{"quota.parent", Severity::kDeny,
                                   "A quota's parent does not exist, or is not labelled `is-parent`"};
inline constexpr Rule kQuotaCycle{"quota.cycle", Severity::kDeny,
                                  "A quota's parent is itself or one of its descendants"};
inline constexpr Rule kQuotaKeys{"quota.keys", Severity::kDeny,
                                 "A quota's resource names do not match its parent's or a child's"};
inline constexpr Rule kQuotaMinSum{"quota.min-sum", Severity::kDeny,
                                   "The sum of the children's `min` exceeds their parent's `min`"};
inline constexpr Rule kQuotaGuarantee{
    "quota.guarantee", Severity::kDeny,
    "With `--quota-guarantee-usage`, no ancestor's guarantee covers a quota's `min`"};
inline constexpr Rule kQuotaDelete{"quota.delete", Severity::kDeny,
                                   "A quota is deleted while it has children or pods reference it"};

inline FieldPath MakeMinPath(std::string_view resource) { return FieldPath("spec.min").Key(resource); }
inline FieldPath MakeMaxPath(std::string_view resource) { return FieldPath("spec.max").Key(resource); }

// Adds to `findings` the violations of `quota`, parsed from `object`, that involve no other quota.
void ValidateQuotaFields(Value object, const Quota& quota, Findings& findings);

// Adds to `findings` the syntax errors in the annotations of `object` that differ from `old_object`.
void ValidateChangedQuotaAnnotations(Value object, Value old_object, Findings& findings);

// Reports where `quota` conflicts with its parent, siblings or children in `tree`. `old_quota` is nullptr on
// CREATE.
void ValidateQuotaTree(ReviewContext& review, const QuotaTree& tree, const Quota& quota,
                       const Quota* old_quota);

}  // namespace usher::koordinator
