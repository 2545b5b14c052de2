#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/core.h"
#include "cache/kinds/quotas.h"
#include "model/koordinator/entitlement.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/pod_classes.h"

namespace usher::koordinator {
namespace {

constexpr std::string_view kPluginName = "class-entitlements";
constexpr Rule kQos{"entitlement.qos", Severity::kDeny, "A pod's namespace may not use its QoS class"};
constexpr Rule kPriority{
    "entitlement.priority", Severity::kDeny,
    "A pod's namespace may not use its Koordinator priority class, by label or by value"};
constexpr Rule kPriorityClassName{"entitlement.priority-class-name", Severity::kDeny,
                                  "A pod's namespace may not use its PriorityClass"};
constexpr Rule kQuota{"entitlement.quota", Severity::kDeny, "A pod's namespace may not use its ElasticQuota"};

template <class Class>
std::string_view GetNameOrEmpty(Class value) {
  return value == Class::kNone ? "" : GetClassName(value);
}

// A pod attribute whose values require an entitlement.
struct ClaimType {
  const Rule& rule;
  std::string_view plural_name;
  Entitlement::Names Entitlement::* granted_names;
  std::string_view (*get_claim)(Value pod);  // Returns "" if the pod claims nothing.
  std::string_view label;                    // The label that holds the claim, if the pod has that label.
  std::string_view field_path;               // The field that holds the claim otherwise.
};

constexpr ClaimType kQosClaim{kQos, "QoS classes", &Entitlement::qos_classes,
                              [](Value pod) { return GetNameOrEmpty(GetRawQos(pod)); }, kQosLabel};
constexpr ClaimType kPriorityClaim{kPriority,
                                   "priority classes",
                                   &Entitlement::priority_classes,
                                   [](Value pod) { return GetNameOrEmpty(GetRawPriority(pod)); },
                                   kPriorityClassLabel,
                                   "spec.priority"};
constexpr ClaimType kClassNameClaim{kPriorityClassName,
                                    "PriorityClasses",
                                    &Entitlement::priority_class_names,
                                    [](Value pod) { return pod["spec"]["priorityClassName"].AsString(); },
                                    "",
                                    "spec.priorityClassName"};
constexpr ClaimType kQuotaClaim{kQuota, "ElasticQuotas", &Entitlement::elastic_quotas,
                                [](Value pod) { return GetLabels(pod)[kQuotaNameLabel].AsString(); },
                                kQuotaNameLabel};

struct EntitlementValidator {
  void operator()(ReviewContext& review, Value pod) const {
    ValidateClaim(review, pod, kQosClaim);
    // Without the label, the priority class derives from spec.priorityClassName, and one error covers both
    // claims, provided that its rule is at least as strict.
    const bool is_priority_reported =
        !ValidateClaim(review, pod, kClassNameClaim) && !GetLabels(pod)[kPriorityClassLabel].Exists() &&
        (review.GetRuleMode(kPriorityClassName) == RuleMode::kEnforce ||
         review.GetRuleMode(kPriorityClassName) == review.GetRuleMode(kPriority));
    if (!is_priority_reported) ValidateClaim(review, pod, kPriorityClaim);
    ValidateClaim(review, pod, kQuotaClaim);
  }

  // Returns false if it reported a violation.
  bool ValidateClaim(ReviewContext& review, Value pod, const ClaimType& type) const {
    const Request& request = review.GetRequest();
    const std::string_view claim = type.get_claim(pod);
    if (claim.empty() || (request.old_object && claim == type.get_claim(request.old_object))) return true;
    const std::set<std::string, std::less<>> granted = ListGrantedNames(review, type);
    if (granted.contains(claim) || granted.contains(Entitlement::kAnyName)) return true;
    const Severity severity = IsMirrorPodWrite(request) ? Severity::kWarn : Severity::kDeny;
    const bool is_label = !type.label.empty() && GetLabels(pod)[type.label].Exists();
    const std::string allowed =
        granted.empty() ? fmt::format("no {}", type.plural_name)
                        : fmt::format("only these {}: {}", type.plural_name, JoinStrings(granted, ", "));
    review.Report(type.rule, severity,
                  is_label ? FieldPath::ForLabel(type.label) : FieldPath(type.field_path), claim,
                  fmt::format(R"(namespace "{}" may use {}{})", request.namespace_name, allowed,
                              DescribeAppliedProfiles(pod)));
    return false;
  }

  std::set<std::string, std::less<>> ListGrantedNames(ReviewContext& review, const ClaimType& type) const {
    const auto& settings = review.GetSettings().koordinator;
    const std::string_view namespace_name = review.GetRequest().namespace_name;
    const std::shared_ptr<const Labels> labels = namespaces.GetLabels(review, namespace_name);
    std::set<std::string, std::less<>> granted;
    for (const Entitlement& entitlement : settings.entitlements) {
      const Entitlement::Names& names = entitlement.*type.granted_names;
      if (!names.empty() && entitlement.namespace_selector.Matches(*labels)) granted.insert_range(names);
    }
    // A pod may always reference the quota that it would have without the label.
    if (&type == &kQuotaClaim && !settings.quota.bind_by_label_only) {
      const std::shared_ptr<const QuotaBindingIndex> index = bindings.GetSnapshot();
      const QuotaBinding* binding = index->FindForNamespace(namespace_name);
      granted.emplace(binding == nullptr ? kDefaultQuota : binding->name);
    }
    return granted;
  }

  const NamespaceStore& namespaces;
  const QuotaBindingStore& bindings;
};

// The webhook fails closed, so its match condition skips the updates that change no claim, such as a
// kubelet's status update or the removal of a finalizer.
Webhook MakeEntitlementWebhook(const Settings& settings) {
  const auto format_label_lookup = [](std::string_view object) {
    return fmt::format(
        "(has({0}.metadata.labels) && key in {0}.metadata.labels ? [{0}.metadata.labels[key]] : [])", object);
  };
  Webhook webhook = MakePodWebhook(settings);
  webhook.name = "entitlements";
  webhook.fails_closed = true;
  webhook.conditions = {
      {"may-claim", fmt::format("request.operation == 'CREATE' || ['{}', '{}', '{}'].exists(key, {} != {})",
                                kQosLabel, kPriorityClassLabel, kQuotaNameLabel,
                                format_label_lookup("object"), format_label_lookup("oldObject"))}};
  return webhook;
}

}  // namespace

Plugin MakeClassEntitlementsPlugin(PluginContext& context) {
  const Settings& settings = context.GetSettings();
  const auto names_plugin = [](const std::string& entry) { return entry.ends_with(kPluginName); };
  if (!settings.koordinator.entitlements.empty() && std::ranges::none_of(settings.plugins, names_plugin)) {
    throw std::invalid_argument(fmt::format(
        "--{0} is set, but its plugin is off; add {0} to --plugins, or -{0} to keep it off", kPluginName));
  }
  const EntitlementValidator validator{context.Require<NamespaceStore>(),
                                       context.Require<QuotaBindingStore>()};
  Hook pod_hook = MakeStrictPodValidationHook(settings, kCreate | kUpdate, validator);
  pod_hook.webhook = MakeEntitlementWebhook(settings);
  Hook status_hook = pod_hook;  // A status update can change labels too.
  status_hook.rule.subresource = "status";
  status_hook.rule.operations = kUpdate;
  return {.name = kPluginName,
          .summary = "Limits the classes and quotas that the pods of a namespace may use; fails closed",
          .opt_in = true,
          .rules = {&kQos, &kPriority, &kPriorityClassName, &kQuota},
          .hooks = {pod_hook, status_hook}};
}

}  // namespace usher::koordinator
