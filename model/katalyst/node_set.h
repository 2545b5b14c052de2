#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "model/apimachinery/selector.h"

namespace usher::katalyst {

// The set of nodes that a selector matches, normalized so that two sets can be intersected.
class NodeSet {
 public:
  using ValueSet = std::set<std::string>;

  // The combined requirements of a selector on one label key.
  struct Constraint {
    bool needs_presence = false;
    bool needs_absence = false;
    std::optional<ValueSet> allowed;  // With an `=` or `in` term: the values that meet every requirement.
    std::multimap<int64_t, std::string> allowed_numbers;  // The integers in `allowed`.
    ValueSet excluded;
    bool is_numeric = false;  // The value must be an integer from `min_number` to `max_number`.
    int64_t min_number = 0;
    int64_t max_number = INT64_MAX;

    // Katalyst unions the `=` and `in` values, and ignores a key with an existence, `<` or `>` term.
    ValueSet in_values;
    bool ignored_upstream = false;
  };

  explicit NodeSet(const Selector& selector);

  bool HasAllNodes() const { return constraints_.empty(); }
  bool IsEmpty() const { return is_empty_; }
  const std::map<std::string, Constraint>& GetConstraints() const { return constraints_; }

  // Returns the labels of a node that is in both this set and `other`, or nullopt if the sets are disjoint.
  std::optional<Labels> FindCommonLabels(const NodeSet& other) const;
  // Returns the result of Katalyst's overlap test, which has false positives but no false negatives.
  bool HasUpstreamOverlap(const NodeSet& other) const;

 private:
  std::map<std::string, Constraint> constraints_;
  bool is_empty_ = false;
};

}  // namespace usher::katalyst
