#include "validators/koordinator/slo/node_entries.h"

#include <algorithm>

#include <fmt/core.h>

#include "json/json_writer.h"
#include "validators/common/selector_terms.h"
#include "validators/koordinator/slo/rules.h"

namespace usher::koordinator::slo {
namespace {

Result<Selector> ParseNodeSelector(Value json) {
  Result<Selector> selector = Selector::FromJson(json);
  if (!selector) return selector;
  for (const Requirement& requirement : selector->GetRequirements()) {
    if (const Status status = ValidateRequirement(requirement); !status) return Error{status.error()};
  }
  return selector;
}

std::string FormatRequirements(const Selector& selector) {
  std::string result;
  for (const auto& [key, op, values] : selector.GetRequirements())
    result += fmt::format("{} {} {};", key, std::to_underlying(op), JoinStrings(values, ","));
  return result;
}

}  // namespace

std::string CanonicalizeSelector(Value json) {
  const Result<Selector> selector = Selector::FromJson(json);
  return selector ? FormatRequirements(*selector) : json.ToJson();
}

NodeEntries::NodeEntries(const ConfigKey& key, const Strategies& strategies, Findings& findings) {
  for (const auto& [fields, path] : strategies.entries) {
    const Value json = fields["nodeSelector"];
    Result<Selector> selector = ParseNodeSelector(json);
    if (!selector) {
      ValidateSelectorTerms(json, MatchLabelsValidation::kAlways, kSelector, path.Child("nodeSelector"),
                            findings);
    } else if (selector->empty()) {
      findings.Report(kSelector, key.entry_severity, path.Child("nodeSelector"), json,
                      "requires matchLabels or matchExpressions; use the cluster strategy for all nodes");
    } else {
      entries_.push_back({std::string(fields["name"].AsString()), path, std::move(*selector)});
    }
  }
  std::vector<const Selector*> selectors;
  for (const Entry& entry : entries_) {
    const bool is_indexable = LabelIndex::IsIndexable(entry.selector);
    if (!is_indexable) unindexed_.push_back(selectors.size());
    selectors.push_back(is_indexable ? &entry.selector : nullptr);
  }
  label_index_ = LabelIndex(selectors);
}

std::vector<EntryPair> NodeEntries::FindMatchingPairs(const Labels& labels, size_t& comparison_count) const {
  std::vector<size_t> indices = unindexed_;
  for (const auto& [key, value] : labels) label_index_.AppendCandidates(key, value, indices);
  comparison_count += indices.size();
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  if (indices.size() < 2) return {};
  std::erase_if(indices, [&](size_t index) {
    const Selector& selector = entries_[index].selector;
    for (const Requirement& term : selector.GetRequirements()) comparison_count += 1 + term.values.size();
    return !selector.Matches(labels);
  });
  std::vector<EntryPair> pairs;
  for (size_t second = 1; second < indices.size() && pairs.size() < kMaxPairCount; ++second) {
    for (size_t first = 0; first < second; ++first) pairs.emplace_back(indices[first], indices[second]);
  }
  pairs.resize(std::min(pairs.size(), kMaxPairCount));
  return pairs;
}

std::string NodeEntries::DescribePair(EntryPair pair) const {
  const auto describe = [](const Entry& entry) {
    const std::string item = entry.path.ToString().substr(entry.path.ToString().rfind('.') + 1);
    return entry.name.empty() ? item : item + " " + QuoteString(TruncateText(entry.name, 100));
  };
  return describe(entries_[pair.first]) + " and " + describe(entries_[pair.second]);
}

std::string NodeEntries::GetPairId(EntryPair pair) const {
  const auto get_id = [](const Entry& entry) {
    return QuoteString(entry.name) + FormatRequirements(entry.selector);
  };
  const std::string first = get_id(entries_[pair.first]);
  const std::string second = get_id(entries_[pair.second]);
  return first < second ? first + second : second + first;
}

}  // namespace usher::koordinator::slo
