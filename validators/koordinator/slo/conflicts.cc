#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "model/koordinator/resources.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"
#include "validators/koordinator/ratchet_key.h"
#include "validators/koordinator/slo/node_entries.h"
#include "validators/koordinator/slo/rules.h"

namespace usher::koordinator::slo {
namespace {

// All nodes share one index key, so that the store sorts them once after a change, not in each review.
constexpr std::string_view kAllNodesKey = "nodes";
constexpr size_t kMaxLabelSetCount = 4096;         // For each entry.
constexpr size_t kMaxComparisonCount = 5'000'000;  // For each key and rule.

struct ConflictSearch {
  // Reports each pair that matches `labels`, unless it was reported before. `describe_node` returns the
  // subject of the message. Returns false once a limit is reached.
  bool TestLabels(const Labels& labels, const auto& describe_node) {
    for (const EntryPair& pair : entries.FindMatchingPairs(labels, comparison_count)) {
      if (reported_pairs.size() == kMaxPairCount) return false;
      if (!reported_pairs.insert(pair).second) continue;
      findings.Deny(
          rule, entries.GetAll()[pair.second].path.Child("nodeSelector"),
          MakeRatchetKey({entries.GetPairId(pair)}),
          fmt::format("{} matches both {}, and only the first applies; make their selectors disjoint",
                      describe_node(), entries.DescribePair(pair)));
    }
    if (comparison_count <= kMaxComparisonCount) return true;
    findings.Warn(
        rule, entries.GetAll().front().path, {},
        fmt::format("the search for conflicts stopped after {} comparisons; use fewer or simpler entries",
                    kMaxComparisonCount));
    return false;
  }

  const NodeEntries& entries;
  const Rule& rule;
  Findings& findings;
  std::set<EntryPair> reported_pairs;
  size_t comparison_count = 0;
};

// Returns the period after which DeriveLabels repeats its results, up to kMaxLabelSetCount.
size_t CountLabelSets(const Selector& selector) {
  size_t count = 1;
  for (const Requirement& requirement : selector.GetRequirements())
    count = std::min(std::lcm(count, std::max<size_t>(1, requirement.values.size())), kMaxLabelSetCount);
  return count;
}

// Returns label set `index` of `selector` as Koordinator derives it: one value from each requirement that has
// values, even under NotIn. The last requirement for a key takes precedence.
Labels DeriveLabels(const Selector& selector, size_t index) {
  std::map<std::string_view, std::string_view> labels;
  for (const auto& [key, op, values] : selector.GetRequirements()) {
    if (!values.empty()) labels[key] = values[index % values.size()];
  }
  return Labels(std::vector<Labels::Entry>(labels.begin(), labels.end()));
}

std::string DescribeLabels(const Labels& labels) {
  std::vector<std::string> terms;
  for (const auto& [key, value] : labels) terms.push_back(fmt::format("{}={}", key, value));
  return terms.empty() ? "a node with no labels"
                       : "a node labelled " + TruncateText(JoinStrings(terms, ","), 300);
}

void ValidateOverlaps(const NodeEntries& entries, Findings& findings) {
  ConflictSearch search{entries, kOverlap, findings};
  for (const NodeEntries::Entry& entry : entries.GetAll()) {
    const size_t label_set_count = CountLabelSets(entry.selector);
    for (size_t index = 0; index < label_set_count; ++index) {
      const Labels labels = DeriveLabels(entry.selector, index);
      // Building a label costs about as much as ten comparisons.
      search.comparison_count += 10 * entry.selector.GetRequirements().size();
      if (!search.TestLabels(labels, [&] { return DescribeLabels(labels); })) return;
    }
  }
}

}  // namespace

NodeLabels::NodeLabels(Value node) : labels(GetLabels(node)) {}

NodeLabelStore::NodeLabelStore()
    : IndexedStore(
          {.resource = GetNodeResource(), .metadata_only = true, .required_crds = {GetProfileResource()}},
          [](const CachedObject<NodeLabels>& /*node*/) { return kAllNodesKey; }) {}

void ValidateConflicts(const NodeEntries& entries, const NodeLabelStore& nodes, Findings& findings) {
  if (entries.GetAll().size() < 2) return;
  ValidateOverlaps(entries, findings);
  ConflictSearch search{entries, kNodeConflict, findings};
  const auto snapshot = nodes.ListByIndex(kAllNodesKey);
  for (const auto& node : *snapshot) {
    if (!search.TestLabels(node->labels, [&] { return "node \"" + node->id.GetKey() + '"'; })) return;
  }
}

}  // namespace usher::koordinator::slo
