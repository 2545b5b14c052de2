#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/core.h"
#include "json/json_writer.h"
#include "model/apimachinery/decode.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kRequiredLabels{"pod.required-labels", Severity::kDeny,
                               "A pod lacks a label that ConfigMap `pod-enhanced-validator-config` requires"};
constexpr std::string_view kConfigName = "pod-enhanced-validator-config";

struct LabelPolicy {
  struct Entry {
    std::string name;
    std::vector<std::string> labels;
    std::vector<std::string> exempt_namespaces;
  };

  // Throws std::invalid_argument if data.rules is malformed; the store then keeps the previous policy.
  explicit LabelPolicy(Value config_map) {
    static const Schema kNames = Schema::MakeList(Schema::MakeString());
    static const Schema kRules = Schema::MakeList(Schema::MakeStruct(
        {{"name", Schema::MakeString()}, {"requiredLabels", kNames}, {"namespaceWhitelist", kNames}}));
    const Value data = config_map["data"];
    if (!EqualsIgnoringCase(TrimWhitespace(data["enable"].AsString()), "true") || !data["rules"]) return;
    const DecodeResult rules = DecodeJson(data["rules"].AsString(), kRules);
    if (rules.is_malformed)
      throw std::invalid_argument(
          "data.rules must be a JSON list of {name, requiredLabels, namespaceWhitelist}");
    for (const Value rule : rules.GetValue().GetItems()) {
      entries.push_back({std::string(rule["name"].AsString()), ReadStringList(rule["requiredLabels"]),
                         ReadStringList(rule["namespaceWhitelist"])});
    }
  }

  std::vector<Entry> entries;
};

struct LabelPolicyStore : IndexedStore<LabelPolicy> {
  explicit LabelPolicyStore(const std::string& namespace_name)
      : IndexedStore({.resource = GetConfigMapResource(),
                      .namespace_name = namespace_name,
                      .name = std::string(kConfigName)}) {}
};

void ValidateRequiredLabels(ReviewContext& review, Value labels, const LabelPolicy& policy) {
  if (labels["pod.koordinator.sh/skip-enhanced-validation"].AsString() == "true") return;
  for (const LabelPolicy::Entry& entry : policy.entries) {
    if (std::ranges::contains(entry.exempt_namespaces, review.GetRequest().namespace_name)) continue;
    for (const std::string& key : entry.labels) {
      if (labels[key].Exists()) continue;
      review.Deny(kRequiredLabels, FieldPath::ForLabel(key), {},
                  fmt::format("Required value: rule {} of ConfigMap {} requires this label",
                              QuoteString(entry.name), kConfigName));
    }
  }
}

}  // namespace

Plugin MakeRequiredLabelsPlugin(PluginContext& context) {
  const std::string& namespace_name = context.GetSettings().koordinator.namespace_name;
  const auto validate = [&policies = context.Require<LabelPolicyStore>(namespace_name),
                         id = ObjectId(namespace_name, kConfigName)](ReviewContext& review, Value pod) {
    if (const auto policy = policies.Find(id.GetKey()))
      ValidateRequiredLabels(review, GetLabels(pod), *policy);
  };
  return {.name = "required-labels",
          .summary = "Requires the pod labels that a ConfigMap lists",
          .opt_in = true,
          .rules = {&kRequiredLabels},
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate | kUpdate, validate)}};
}

}  // namespace usher::koordinator
