#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "admission/hooks/config_map_hooks.h"
#include "base/spelling.h"
#include "model/apimachinery/decode.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/slo/node_entries.h"
#include "validators/koordinator/slo/rules.h"

namespace usher::koordinator {
namespace slo {
namespace {

void ValidateEntryNames(const Strategies& strategies, Findings& findings) {
  std::unordered_set<std::string_view> names;
  for (const auto& [fields, path] : strategies.entries) {
    const std::string_view name = fields["name"].AsString();
    if (name.empty()) {
      findings.Deny(kName, path.Child("name"), {}, "Required value");
    } else if (!names.insert(name).second) {
      findings.Deny(kName, path.Child("name"), name, "must be unique among the entries of this key");
    }
  }
}

void ValidateKey(ReviewContext& review, const ConfigKey& key, Value data, const NodeLabelStore& nodes) {
  const std::string_view json = data[key.name].AsString();
  const FieldPath path = MakeConfigMapKeyPath(key.name);
  if (json.empty())
    return review.Warn(kJson, path, {}, "is empty, so the defaults or the last valid value apply; use {}");
  const DecodeResult decoded =
      DecodeJson(json, key.schema, {.malformed_rule = &kJson, .unknown_field_rule = &kJson}, path, review);
  if (!decoded.is_malformed && !decoded.GetValue())
    return review.Deny(kJson, path, json, "must be an object");
  const Strategies strategies = key.GetStrategies(decoded.GetValue());
  if (key.validate_merged != nullptr) key.validate_merged(strategies, review);
  if (key.name == kQosKey) ValidateBandwidths(strategies, data[kSystemKey].AsString(), review);
  const NodeEntries entries(key, strategies, review);
  review.RunWithMaxSeverity(key.entry_severity, [&] {
    if (review.GetSettings().koordinator.require_slo_entry_names) ValidateEntryNames(strategies, review);
    ValidateConflicts(entries, nodes, review);
  });
}

// Warns of each key of `data` that Koordinator does not read, unless `old_data` has the same value for it.
void WarnOfUnknownKeys(Value data, Value old_data, Findings& findings) {
  const std::vector known_keys(std::from_range, std::views::transform(GetConfigKeys(), &ConfigKey::name));
  std::unordered_map<std::string_view, std::optional<std::string_view>> old_values;
  for (const Value member : old_data.GetMembers()) old_values[member.GetKey()] = member.AsString();
  for (const Value member : data.GetMembers()) {
    const std::string_view key = member.GetKey();
    if (std::ranges::contains(known_keys, key) || old_values[key] == member.AsString()) continue;
    findings.Warn(kJson, MakeConfigMapKeyPath(key), {},
                  "Koordinator does not read this key" + FormatSuggestion(key, known_keys));
  }
}

}  // namespace
}  // namespace slo

Plugin MakeSloConfigPlugin(PluginContext& context) {
  using namespace slo;
  const auto validate = [&nodes = context.Require<NodeLabelStore>()](ReviewContext& review,
                                                                     Value config_map) {
    const Value data = config_map["data"];
    const Value old_data = review.GetRequest().old_object["data"];
    for (const ConfigKey& key : GetConfigKeys()) {
      if (data[key.name] && data[key.name] != old_data[key.name]) ValidateKey(review, key, data, nodes);
    }
    WarnOfUnknownKeys(data, old_data, review);
  };
  return {.name = "slo-config",
          .summary = "Validates the strategies and node selectors in Koordinator's `slo-controller-config`",
          .rules = {&kJson, &kRange, &kEnum, &kPair, &kNet, &kSelector, &kName, &kOverlap, &kNodeConflict},
          .hooks = {MakeConfigMapHook(context.GetSettings().koordinator.namespace_name,
                                      std::string(kSloConfigName), validate)}};
}

}  // namespace usher::koordinator
