#include "model/apimachinery/label_index.h"

#include <algorithm>
#include <cstdint>
#include <ranges>

namespace usher {

LabelIndex::LabelIndex(std::span<const Selector* const> selectors) {
  const LabelIndex full_index = IndexAllRequirements(selectors);
  for (const auto [index, selector] : std::views::enumerate(selectors)) {
    if (selector != nullptr) AddToBuckets(full_index.GetMostSelective(*selector), index);
  }
}

std::vector<size_t> LabelIndex::CountBucketSizes(std::span<const Selector* const> selectors) {
  const LabelIndex full_index = IndexAllRequirements(selectors);
  std::vector<size_t> sizes;
  for (const Selector* selector : selectors)
    sizes.push_back(selector ? full_index.GetBucketSize(full_index.GetMostSelective(*selector)) : SIZE_MAX);
  return sizes;
}

bool LabelIndex::IsIndexable(const Selector& selector) {
  return std::ranges::any_of(selector.GetRequirements(), &Requirement::RequiresLabel);
}

void LabelIndex::AppendCandidates(std::string_view key, std::string_view value,
                                  std::vector<size_t>& indices) const {
  const auto found = keys_.find(key);
  if (found == keys_.end()) return;
  const KeyBuckets& buckets = found->second;
  indices.append_range(buckets.any_value);
  if (const auto exact = buckets.by_value.find(value); exact != buckets.by_value.end())
    indices.append_range(exact->second);
}

LabelIndex LabelIndex::IndexAllRequirements(std::span<const Selector* const> selectors) {
  LabelIndex full_index;
  for (const auto [index, selector] : std::views::enumerate(selectors)) {
    if (selector == nullptr) continue;
    for (const Requirement& requirement : selector->GetRequirements()) {
      if (requirement.RequiresLabel()) full_index.AddToBuckets(requirement, index);
    }
  }
  return full_index;
}

const Requirement& LabelIndex::GetMostSelective(const Selector& selector) const {
  const auto get_size = [this](const Requirement& requirement) { return GetBucketSize(requirement); };
  return *std::ranges::min_element(selector.GetRequirements(), {}, get_size);
}

void LabelIndex::AddToBuckets(const Requirement& requirement, size_t index) {
  KeyBuckets& buckets = keys_[requirement.key];
  if (requirement.values.empty()) buckets.any_value.push_back(index);
  for (const std::string& value : requirement.values) buckets.by_value[value].push_back(index);
}

size_t LabelIndex::GetBucketSize(const Requirement& requirement) const {
  if (!requirement.RequiresLabel()) return SIZE_MAX;
  const KeyBuckets& buckets = keys_.at(requirement.key);
  size_t count = buckets.any_value.size();
  for (const std::string& value : requirement.values) count += buckets.by_value.at(value).size();
  return count;
}

}  // namespace usher
