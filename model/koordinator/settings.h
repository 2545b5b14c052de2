#pragma once

#include <string>
#include <vector>

#include "model/koordinator/entitlement.h"

namespace usher::koordinator {

// The action for a batch or mid pod whose translation would bypass a ResourceQuota or a LimitRange.
enum class NamespaceLimitsPolicy { kKeepNative, kTranslate, kDeny };

// When GPU requests get gpu.shared. kAuto omits it if there are GPU nodes and none of them advertises it.
enum class GpuShares { kAuto, kAlways, kNever };

// Each field corresponds to the Koordinator feature gate in its comment.
struct QuotaSettings {
  bool allow_subset_keys = false;      // ElasticQuotaEnableUpdateResourceKey
  bool guarantee_usage = false;        // ElasticQuotaGuaranteeUsage
  bool allow_pods_in_parents = false;  // SupportParentQuotaSubmitPod
  bool bind_by_label_only = false;     // DisableDefaultQuota
  bool charge_updates = false;         // EnableQuotaAdmissionOnUpdate
  bool replace_resources = false;      // ElasticQuotaEvaluationTransformPod
};

// The settings of Koordinator's plugins. cli/flags/settings_flags.cc documents each field.
struct KoordinatorSettings {
  std::string namespace_name = "koordinator-system";
  std::vector<std::string> schedulers = {"koord-scheduler"};
  NamespaceLimitsPolicy under_limits = NamespaceLimitsPolicy::kKeepNative;
  GpuShares gpu_shares = GpuShares::kAuto;
  std::string cpu_bind_policy = "Default";
  std::string cpu_exclusive_policy;
  bool mutable_priority_label = false;
  bool require_slo_entry_names = false;
  QuotaSettings quota;
  std::vector<Entitlement> entitlements;
};

}  // namespace usher::koordinator
