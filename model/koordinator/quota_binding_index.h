#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/koordinator/quota.h"

namespace usher::koordinator {

// Indexes quotas by name and by bound namespace. Stored quotas can share either key, so each function returns
// the first match in `quotas`, or nullptr if there is none.
class QuotaBindingIndex {
 public:
  template <class Derived>
  explicit QuotaBindingIndex(const std::vector<std::shared_ptr<const Derived>>& quotas)
      : quotas_(quotas.begin(), quotas.end()) {
    by_name_.reserve(quotas_.size());
    for (const auto& quota : quotas_) {
      by_name_[quota->name].push_back(quota.get());
      for (const std::string& name : quota->namespaces) by_namespace_.try_emplace(name, quota.get());
    }
  }

  const QuotaBinding* Find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second.front();
  }
  const QuotaBinding* Find(std::string_view namespace_name, std::string_view name) const {
    const auto candidates = by_name_.find(name);
    if (candidates == by_name_.end()) return nullptr;
    const auto found = std::ranges::find(candidates->second, namespace_name, &QuotaBinding::namespace_name);
    return found == candidates->second.end() ? nullptr : *found;
  }
  const QuotaBinding* FindByBoundNamespace(std::string_view namespace_name) const {
    const auto found = by_namespace_.find(namespace_name);
    return found == by_namespace_.end() ? nullptr : found->second;
  }
  // Returns the quota of a pod with no quota label: the namespace's same-named quota, or else its bound one.
  const QuotaBinding* FindForNamespace(std::string_view namespace_name) const {
    const QuotaBinding* same_name = Find(namespace_name, namespace_name);
    return same_name != nullptr ? same_name : FindByBoundNamespace(namespace_name);
  }

 private:
  std::vector<std::shared_ptr<const QuotaBinding>> quotas_;
  // The keys are views into `quotas_`.
  std::unordered_map<std::string_view, std::vector<const QuotaBinding*>> by_name_;
  std::unordered_map<std::string_view, const QuotaBinding*> by_namespace_;
};

}  // namespace usher::koordinator
