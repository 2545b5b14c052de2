#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/koordinator/quota.h"

namespace usher::koordinator {

// A view of the ElasticQuotas that looks up only those that a rule reads. They can include duplicate names,
// orphans and cycles. Each returned pointer is valid for the lifetime of the tree. Not thread-safe.
class QuotaTree {
 public:
  using QuotaList = std::vector<std::shared_ptr<const Quota>>;
  // Returns the quotas for which GetIndexKeys includes `index_key`.
  using LookupFunction = std::function<QuotaList(std::string_view index_key)>;

  static std::vector<std::string> GetIndexKeys(const Quota& quota);

  explicit QuotaTree(LookupFunction lookup) : lookup_(std::move(lookup)) {}

  std::vector<const Quota*> ListByName(std::string_view name) const;
  std::vector<const Quota*> ListByBoundNamespace(std::string_view namespace_name) const;
  // Returns the first quota named `name`, or nullptr.
  const Quota* Find(std::string_view name) const;
  // Returns the children of the quota `parent`, except those named `excluded_name`.
  std::vector<const Quota*> ListChildren(std::string_view parent, std::string_view excluded_name) const;

  struct Ancestry {
    enum class End { kRoot, kMissingParent, kOwnCycle, kOtherCycle };

    std::vector<const Quota*> ancestors;  // From the parent upwards, without the root.
    End end = End::kRoot;
  };
  // Returns the ancestors of `quota`, which need not be stored, and replaces any stored quota of its name.
  Ancestry GetAncestry(const Quota& quota) const;

  // Returns whether the guaranteed resources of `quota` or of an ancestor can cover the min of `quota`.
  bool CanGuarantee(const Quota& quota, const Ancestry& ancestry) const;

 private:
  std::vector<const Quota*> Lookup(std::string_view index, std::string_view value) const;

  LookupFunction lookup_;
  mutable QuotaList retained_;
};

}  // namespace usher::koordinator
