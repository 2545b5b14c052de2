#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cache/indexed_store.h"
#include "model/apimachinery/label_index.h"
#include "validators/koordinator/slo/config_keys.h"

namespace usher::koordinator::slo {

// Returns a string for the LabelSelector `json` that does not depend on the order of its matchLabels.
std::string CanonicalizeSelector(Value json);

// Two indices into NodeEntries::GetAll(), in ascending order.
using EntryPair = std::pair<size_t, size_t>;
// The limit on reported pairs for each key and rule.
inline constexpr size_t kMaxPairCount = 100;

// The compiled node selectors of one key. Holds no reference to the document. Thread-safe.
class NodeEntries {
 public:
  struct Entry {
    std::string name;
    FieldPath path;
    Selector selector;
  };

  // Omits each entry of `strategies` whose selector is empty or invalid, and reports it in `findings`.
  NodeEntries(const ConfigKey& key, const Strategies& strategies, Findings& findings);

  const std::vector<Entry>& GetAll() const { return entries_; }
  // Returns up to kMaxPairCount pairs of entries that both match `labels`. Increases `comparison_count`.
  std::vector<EntryPair> FindMatchingPairs(const Labels& labels, size_t& comparison_count) const;
  // Returns `pair` for a message: `nodeConfigs[0] "web" and nodeConfigs[2] "ssd"`.
  std::string DescribePair(EntryPair pair) const;
  // Returns an id for `pair` that depends only on the names and selectors, not on indices or settings.
  std::string GetPairId(EntryPair pair) const;

 private:
  std::vector<Entry> entries_;
  LabelIndex label_index_;
  std::vector<size_t> unindexed_;
};

struct NodeLabels {
  explicit NodeLabels(Value node);
  bool IsSameAs(const NodeLabels& other) const { return labels == other.labels; }

  Labels labels;
};

// The labels of every node. Watched only if Koordinator is installed.
struct NodeLabelStore : IndexedStore<NodeLabels> {
  NodeLabelStore();
};

// Adds to `findings` the pairs of `entries` that match the same labels, of which Koordinator applies only the
// first entry. Tests the label sets that the selectors list, and then the labels of `nodes`.
void ValidateConflicts(const NodeEntries& entries, const NodeLabelStore& nodes, Findings& findings);

}  // namespace usher::koordinator::slo
