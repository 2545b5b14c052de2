#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/kubernetes/resource_list.h"

namespace usher::koordinator {

inline constexpr std::string_view kRootQuota = "koordinator-root-quota";
inline constexpr std::string_view kSystemQuota = "koordinator-system-quota";
inline constexpr std::string_view kDefaultQuota = "koordinator-default-quota";

inline constexpr std::string_view kQuotaParentLabel = "quota.scheduling.koordinator.sh/parent";
inline constexpr std::string_view kQuotaIsParentLabel = "quota.scheduling.koordinator.sh/is-parent";
inline constexpr std::string_view kQuotaTreeLabel = "quota.scheduling.koordinator.sh/tree-id";
inline constexpr std::string_view kQuotaWeightAnnotation = "quota.scheduling.koordinator.sh/shared-weight";
inline constexpr std::string_view kQuotaNamespacesAnnotation = "quota.scheduling.koordinator.sh/namespaces";
inline constexpr std::string_view kQuotaNameLabel = "quota.scheduling.koordinator.sh/name";  // On pods.

// The fields of an ElasticQuota that bind pods to it. koord-scheduler's frequent writes do not change them.
struct QuotaBinding {
  explicit QuotaBinding(Value object);
  bool operator==(const QuotaBinding&) const = default;

  std::string name;  // Identifies the quota cluster-wide, although the object is namespaced.
  std::string namespace_name;
  bool is_parent;
  std::string tree_id;
  std::vector<std::string> namespaces;  // From kQuotaNamespacesAnnotation, sorted; empty if it is malformed.
};

struct Quota : QuotaBinding {
  explicit Quota(Value object);

  bool IsUnderRoot() const { return parent == kRootQuota; }

  std::string parent;     // Empty only for the root.
  bool skips_sum_checks;  // The label allow-force-update or is-root is "true".
  ResourceList min;
  ResourceList max;
  ResourceList guaranteed;
};

}  // namespace usher::koordinator
