#include <fmt/core.h>

#include "admission/hooks/node_hooks.h"
#include "model/apimachinery/decode.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/ratchet_key.h"
#include "validators/koordinator/slo/node_entries.h"
#include "validators/koordinator/slo/rules.h"

namespace usher::koordinator {
namespace {

// The node entries of each key of slo-controller-config that is not malformed.
struct SloSelectors {
  explicit SloSelectors(Value config_map) {
    for (const slo::ConfigKey& key : slo::GetConfigKeys()) {
      const DecodeResult decoded = DecodeJson(config_map["data"][key.name].AsString(), key.schema);
      if (decoded.is_malformed) continue;
      Findings ignored;
      by_key.emplace_back(&key, slo::NodeEntries(key, key.GetStrategies(decoded.GetValue()), ignored));
    }
  }

  std::vector<std::pair<const slo::ConfigKey*, slo::NodeEntries>> by_key;
};

struct SloSelectorStore : IndexedStore<SloSelectors> {
  explicit SloSelectorStore(const std::string& namespace_name)
      : IndexedStore({.resource = GetConfigMapResource(),
                      .namespace_name = namespace_name,
                      .name = std::string(slo::kSloConfigName)}) {}
};

void ValidateNodeLabels(const Labels& labels, const SloSelectors& selectors, Findings& findings) {
  for (const auto& [key, entries] : selectors.by_key) {
    size_t comparison_count = 0;
    for (const slo::EntryPair& pair : entries.FindMatchingPairs(labels, comparison_count)) {
      // Several keys can have the same two entries, and a conflict in one key must not ratchet another's.
      findings.Report(
          slo::kRelabelledNode, key->entry_severity, FieldPath("metadata.labels"),
          MakeRatchetKey({key->name, entries.GetPairId(pair)}),
          fmt::format("match both {} in {} of {}, and only the first applies; change the labels or "
                      "the selectors",
                      entries.DescribePair(pair), key->name, slo::kSloConfigName));
    }
  }
}

}  // namespace

Plugin MakeNodeSloConflictsPlugin(PluginContext& context) {
  const std::string& namespace_name = context.GetSettings().koordinator.namespace_name;
  const auto validate = [&store = context.Require<SloSelectorStore>(namespace_name),
                         id = ObjectId(namespace_name, slo::kSloConfigName)](ReviewContext& review,
                                                                             Value node) {
    const Value old_node = review.GetRequest().old_object;
    if (old_node && GetLabels(old_node) == GetLabels(node)) return;
    if (const auto selectors = store.Find(id.GetKey()))
      ValidateNodeLabels(Labels(GetLabels(node)), *selectors, review);
  };
  return {.name = "node-slo-conflicts",
          .summary = "Validates that a node matches at most one entry of each key of `slo-controller-config`",
          .rules = {&slo::kRelabelledNode},
          .hooks = {MakeNodeValidationHook(validate)}};
}

}  // namespace usher::koordinator
