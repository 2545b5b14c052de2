#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "model/apimachinery/selector.h"

namespace usher {

// An inverted index that finds the candidate selectors for a label set, in time proportional to its size.
class LabelIndex {
 public:
  LabelIndex() = default;
  // Indexes each of `selectors` by its required label with the smallest bucket. Skips null entries.
  explicit LabelIndex(std::span<const Selector* const> selectors);

  // Returns whether `selector` requires some label to be present, which indexing depends on.
  static bool IsIndexable(const Selector& selector);
  // Returns the size of the smallest bucket of each of `selectors`, or SIZE_MAX for a null entry.
  static std::vector<size_t> CountBucketSizes(std::span<const Selector* const> selectors);
  // Appends to `indices` the index of each selector in the buckets of the label `key`=`value`.
  void AppendCandidates(std::string_view key, std::string_view value, std::vector<size_t>& indices) const;

 private:
  struct KeyBuckets {
    std::vector<size_t> any_value;
    StringMap<std::vector<size_t>> by_value;
  };

  static LabelIndex IndexAllRequirements(std::span<const Selector* const> selectors);
  const Requirement& GetMostSelective(const Selector& selector) const;
  void AddToBuckets(const Requirement& requirement, size_t index);
  size_t GetBucketSize(const Requirement& requirement) const;

  StringMap<KeyBuckets> keys_;
};

}  // namespace usher
