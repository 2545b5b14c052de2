#include <stdexcept>

#include <fmt/core.h>

#include "cli/flags/config_file.h"
#include "json/json_writer.h"
#include "model/apimachinery/labels.h"

namespace usher {
namespace {

Flag MakeRuleModesFlag(Settings& settings) {
  const auto set_mode = [&settings](std::string_view id, std::string_view mode) {
    settings.rule_modes[std::string(id)] =
        static_cast<RuleMode>(ParseChoice(mode, {"enforce", "warn", "off"}));
  };
  const auto set_values = [set_mode](const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      const std::vector<std::string_view> parts = SplitString(value, '=');
      if (parts.size() != 2)
        throw std::invalid_argument(QuoteString(value) + " must be ID=MODE, such as pod.whole-cpu=warn");
      set_mode(parts[0], parts[1]);
    }
  };
  const auto set_config_value = [set_values, set_mode](Value modes) {
    if (!modes.IsObject()) set_values(ParseConfigList(modes));
    // YAML 1.1 parses an unquoted `off` as false.
    for (const Value mode : modes.GetMembers())
      set_mode(mode.GetKey(), mode.AsBool() == false ? "off" : mode.AsString());
  };
  return {.name = "--rule",
          .placeholder = "ID=MODE",
          .help = "Mode of a rule: enforce, warn (never deny) or off",
          .arity = Flag::Arity::kList,
          .set_values = set_values,
          .set_config_value = set_config_value};
}

// Returns a list flag that calls `validate` for each item. `validate` throws if the item is invalid.
Flag MakeValidatedListFlag(std::string name, std::string help, std::vector<std::string>& field,
                           const std::function<void(const std::string&)>& validate) {
  Flag flag = MakeListFlag(std::move(name), "LIST", std::move(help), field);
  flag.set_values = [set_values = std::move(flag.set_values),
                     validate](const std::vector<std::string>& items) {
    for (const std::string& item : items) validate(item);
    set_values(items);
  };
  return flag;
}

void ValidateCrdGroup(const std::string& group) {
  if (IsDnsSubdomain(group) && group.contains('.')) return;
  throw std::invalid_argument(QuoteString(group) +
                              " must be the API group of a CRD, such as config.katalyst.kubewharf.io");
}

Flag MakeYieldFlag(handover::System system, handover::YieldPolicy& policy) {
  return MakeEnumFlag(fmt::format("--yield-to-{}", GetSystemName(system)), {"auto", "always", "never"},
                      "When to skip this system's mutations; auto: while its mutating webhook is registered",
                      policy);
}

}  // namespace

std::vector<Flag> MakeSettingsFlags(Settings& settings) {
  auto& koord = settings.koordinator;
  return {
      MakeListFlag(
          "--plugins", "LIST",
          "Plugins to run: * selects the defaults, NAME enables, -NAME disables; the first match wins",
          settings.plugins),
      MakeEnumFlag("--mode", {"enforce", "audit"},
                   "audit reports patches, denials and writes instead of applying them", settings.audit),
      MakeRuleModesFlag(settings),
      MakeStringFlag("--namespace", "NAME", "usher's own namespace, whose pods are not reviewed",
                     settings.own_namespace),

      MakeStringFlag("--koordinator-namespace", "NAME", "Namespace of Koordinator's ConfigMaps",
                     koord.namespace_name),
      MakeListFlag("--koordinator-schedulers", "LIST",
                   "Names of koord-scheduler; invalid scheduler inputs deny only pods that await one of them",
                   koord.schedulers),
      MakeEnumFlag(
          "--under-namespace-limits", {"keep-native", "translate", "deny"},
          "Action for a batch or mid pod whose translation would bypass a ResourceQuota or LimitRange",
          koord.under_limits),
      MakeEnumFlag("--gpu-shares", {"auto", "true", "false"},
                   "Add koordinator.sh/gpu.shared to GPU requests; auto: unless GPU nodes exist and none "
                   "advertises it",
                   koord.gpu_shares),
      MakeChoiceFlag("--cpu-bind-policy", {"Default", "FullPCPUs", "SpreadByPCPUs"},
                     "Default preferred CPU bind policy of pinned pods", koord.cpu_bind_policy),
      MakeChoiceFlag("--cpu-exclusive-policy", {"None", "PCPULevel", "NUMANodeLevel"},
                     "Default CPU exclusive policy of pinned pods; if unset, none is written",
                     koord.cpu_exclusive_policy),
      MakeBoolFlag("--mutable-priority-label", "Allow updates to the pod label koordinator.sh/priority",
                   koord.mutable_priority_label),
      MakeBoolFlag("--node-strategy-name-need-check",
                   "Require a unique name for each node entry in slo-controller-config",
                   koord.require_slo_entry_names),
      MakeBoolFlag(
          "--quota-subset-keys",
          "Allow a quota's max to omit resources of its parent (gate ElasticQuotaEnableUpdateResourceKey)",
          koord.quota.allow_subset_keys),
      MakeBoolFlag("--quota-guarantee-usage",
                   "Deny a min that fits in no ancestor's guarantee (gate ElasticQuotaGuaranteeUsage)",
                   koord.quota.guarantee_usage),
      MakeBoolFlag("--quota-parents-take-pods",
                   "Allow pods in parent quotas (gate SupportParentQuotaSubmitPod)",
                   koord.quota.allow_pods_in_parents),
      MakeBoolFlag(
          "--quota-by-label-only",
          "Bind a pod to a quota only by its label, never by its namespace (gate DisableDefaultQuota)",
          koord.quota.bind_by_label_only),
      MakeBoolFlag("--quota-admission-on-update",
                   "For the plugin quota-admission: also charge a pod that an update moves to another quota "
                   "(gate EnableQuotaAdmissionOnUpdate)",
                   koord.quota.charge_updates),
      MakeBoolFlag("--quota-admission-replace-resources",
                   "For the plugin quota-admission: apply a pod's replace-resources annotation to its charge "
                   "(gate ElasticQuotaEvaluationTransformPod)",
                   koord.quota.replace_resources),
      MakeStructuredFlag("--class-entitlements",
                         "For the plugin class-entitlements: a list of {namespaceSelector, qosClasses, "
                         "priorityClasses, priorityClassNames, elasticQuotas}",
                         [&koord](Value list) { koord.entitlements = koordinator::ReadEntitlements(list); }),

      MakeValidatedListFlag("--katalyst-config-groups",
                            "API groups that a KatalystCustomConfig may target, as in katalyst-controller's "
                            "--kcc-valid-api-group-set",
                            settings.katalyst.config_groups, ValidateCrdGroup),
      MakeValidatedListFlag("--katalyst-workloads",
                            "Owner kinds, as Kind.version.group[/plural], that link a pod to its VPA and SPD",
                            settings.katalyst.workload_kinds, katalyst::ParseWorkloadKind),
      MakeListFlag("--katalyst-schedulers", "LIST", "Schedulers whose pods reclaimed-translation mutates",
                   settings.katalyst.schedulers),

      MakeBoolFlag("--podscale-one-team",
                   "Share a contended node among all its PodScales. If false, on a node with PodScales from "
                   "several namespaces, no PodScale can take resources that a container holds",
                   settings.kosmos.is_single_tenant),

      MakeYieldFlag(handover::System::kKoordinator, settings.handover.koordinator),
      MakeYieldFlag(handover::System::kKatalyst, settings.handover.katalyst),
      MakeDurationFlag("--takeover-delay",
                       "How long to keep yielding to a removed webhook, which API servers may still call",
                       "0s", "10m", settings.handover.takeover_delay),
  };
}

}  // namespace usher
