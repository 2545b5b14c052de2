#include "model/katalyst/node_set.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "base/text.h"

namespace usher::katalyst {
namespace {

using Constraint = NodeSet::Constraint;
using ValueSet = NodeSet::ValueSet;

void AddRequirement(const Requirement& requirement, Constraint& constraint) {
  using Op = Requirement::Operator;
  const Op op = requirement.op;
  constraint.needs_absence |= op == Op::kDoesNotExist;
  constraint.needs_presence |= op != Op::kDoesNotExist && op != Op::kNotIn;
  constraint.ignored_upstream |= op != Op::kIn && op != Op::kNotIn;
  if (op == Op::kNotIn) constraint.excluded.insert_range(requirement.values);
  if (op == Op::kIn) {
    constraint.in_values.insert_range(requirement.values);
    ValueSet values(std::from_range, requirement.values);
    if (constraint.allowed)
      std::erase_if(values, [&](const std::string& value) { return !constraint.allowed->contains(value); });
    constraint.allowed = std::move(values);
  }
  if (op != Op::kGreaterThan && op != Op::kLessThan) return;
  constraint.is_numeric = true;
  const int64_t bound = ParseInt64(requirement.values.at(0)).value();
  if (op == Op::kLessThan) {
    constraint.max_number = std::min(constraint.max_number, bound - 1);
  } else if (bound == INT64_MAX) {
    constraint.max_number = -1;
  } else {
    constraint.min_number = std::max(constraint.min_number, bound + 1);
  }
}

bool AllowsValue(const Constraint& constraint, const std::string& value) {
  if (constraint.excluded.contains(value)) return false;
  if (constraint.allowed && !constraint.allowed->contains(value)) return false;
  if (!constraint.is_numeric) return true;
  const std::optional<int64_t> number = ParseInt64(value);
  return number && *number >= constraint.min_number && *number <= constraint.max_number;
}

// Returns a label value that satisfies both `a` and `b`, or nullopt. Every rejected candidate is a value that
// one of the selectors lists, so the size of the selectors bounds the search.
std::optional<std::string> FindCommonValue(const Constraint& a, const Constraint& b) {
  const auto is_common = [&](const auto& value) { return AllowsValue(a, value) && AllowsValue(b, value); };
  if (a.allowed || b.allowed) {
    const bool a_is_shorter = a.allowed && (!b.allowed || a.allowed->size() < b.allowed->size());
    const ValueSet& candidates = a_is_shorter ? *a.allowed : *b.allowed;
    const auto found = std::ranges::find_if(candidates, is_common);
    return found == candidates.end() ? std::nullopt : std::optional(*found);
  }
  if (!a.is_numeric && !b.is_numeric) {
    std::string value = "any";
    for (size_t attempt = 2; !is_common(value); ++attempt) value = "any" + std::to_string(attempt);
    return value;
  }
  const int64_t max_number = std::min(a.max_number, b.max_number);
  for (int64_t number = std::max(a.min_number, b.min_number); number <= max_number; ++number) {
    for (std::string value = std::to_string(number); IsLabelValue(value); value.insert(0, 1, '0')) {
      if (is_common(value)) return value;
    }
    if (number == max_number) break;
  }
  return std::nullopt;
}

void NormalizeAllowed(Constraint& constraint) {
  if (!constraint.allowed) return;
  std::erase_if(*constraint.allowed, [&](const auto& value) { return !AllowsValue(constraint, value); });
  for (const std::string& value : *constraint.allowed) {
    if (const auto number = ParseInt64(value)) constraint.allowed_numbers.emplace(*number, value);
  }
}

// Returns whether `list` allows a number that satisfies `range`. Visits only the numbers within `range`, so
// that a long list is not scanned once for each other selector.
bool HasNumberInRange(const Constraint& list, const Constraint& range) {
  for (auto entry = list.allowed_numbers.lower_bound(range.min_number);
       entry != list.allowed_numbers.end() && entry->first <= range.max_number; ++entry) {
    if (AllowsValue(range, entry->second)) return true;
  }
  return false;
}

bool AreCompatible(const Constraint& a, const Constraint& b) {
  if (a.needs_absence || b.needs_absence) return !a.needs_presence && !b.needs_presence;
  if (a.allowed && !b.allowed && b.is_numeric) return HasNumberInRange(a, b);
  if (b.allowed && !a.allowed && a.is_numeric) return HasNumberInRange(b, a);
  return (!a.needs_presence && !b.needs_presence) || FindCommonValue(a, b).has_value();
}

bool IsSubset(const ValueSet& subset, const ValueSet& superset) {
  return std::ranges::all_of(subset, [&](const std::string& value) { return superset.contains(value); });
}

bool HasCommonValue(const ValueSet& a, const ValueSet& b) {
  if (a.size() > b.size()) return HasCommonValue(b, a);
  return std::ranges::any_of(a, [&](const std::string& value) { return b.contains(value); });
}

bool AreDisjointUpstream(const Constraint& a, const Constraint& b) {
  if (a.ignored_upstream || b.ignored_upstream || (a.in_values.empty() && b.in_values.empty())) return false;
  if (a.in_values.empty()) return IsSubset(b.in_values, a.excluded);
  if (b.in_values.empty()) return IsSubset(a.in_values, b.excluded);
  return !HasCommonValue(a.in_values, b.in_values) &&
         (a.excluded.empty() || IsSubset(b.in_values, a.excluded)) &&
         (b.excluded.empty() || IsSubset(a.in_values, b.excluded));
}

// Returns whether `predicate` is true for a key that both sets constrain. Iterates over the smaller set.
template <class Predicate>
bool HasSharedKeyWhere(const NodeSet& a, const NodeSet& b, const Predicate& predicate) {
  if (a.GetConstraints().size() > b.GetConstraints().size()) return HasSharedKeyWhere(b, a, predicate);
  return std::ranges::any_of(a.GetConstraints(), [&](const auto& entry) {
    const auto found = b.GetConstraints().find(entry.first);
    return found != b.GetConstraints().end() && predicate(entry.second, found->second);
  });
}

}  // namespace

NodeSet::NodeSet(const Selector& selector) {
  for (const Requirement& term : selector.GetRequirements()) AddRequirement(term, constraints_[term.key]);
  for (auto& [key, constraint] : constraints_) {
    NormalizeAllowed(constraint);
    is_empty_ = is_empty_ || !AreCompatible(constraint, {});
  }
}

std::optional<Labels> NodeSet::FindCommonLabels(const NodeSet& other) const {
  if (is_empty_ || other.is_empty_ || HasSharedKeyWhere(*this, other, std::not_fn(AreCompatible)))
    return std::nullopt;
  const Constraint unconstrained;
  std::map<std::string, std::string> labels;
  for (const auto& [first, second] : {std::pair(this, &other), std::pair(&other, this)}) {
    for (const auto& [key, constraint] : first->constraints_) {
      if (!constraint.needs_presence) continue;
      const auto found = second->constraints_.find(key);
      const Constraint& counterpart = found == second->constraints_.end() ? unconstrained : found->second;
      labels[key] = FindCommonValue(constraint, counterpart).value();
    }
  }
  return Labels(std::vector<Labels::Entry>(std::from_range, labels));
}

bool NodeSet::HasUpstreamOverlap(const NodeSet& other) const {
  return !HasSharedKeyWhere(*this, other, AreDisjointUpstream);
}

}  // namespace usher::katalyst
