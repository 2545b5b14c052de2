#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "model/apimachinery/quantity.h"

namespace usher {

// Quantities sorted by resource name. In sums and in IsAtLeast, a missing resource is zero.
class ResourceList {
 public:
  using QuantityMap = std::map<std::string, Quantity, std::less<>>;

  ResourceList() = default;
  // Skips the members of `map` that are not quantities.
  explicit ResourceList(Value map);
  // Returns nullopt if a member of `map` is not a quantity.
  static std::optional<ResourceList> FromJsonStrict(Value map);
  // Parses the annotation value `json` as Go does, so "null" is empty. Returns nullopt if it is malformed.
  static std::optional<ResourceList> Parse(std::string_view json);

  // Returns the JSON that Go would write: sorted keys, and canonical quantities as strings.
  std::string ToJson() const;

  QuantityMap::const_iterator begin() const { return quantities_.begin(); }
  QuantityMap::const_iterator end() const { return quantities_.end(); }
  bool empty() const { return quantities_.empty(); }
  bool Has(std::string_view resource) const { return quantities_.contains(resource); }
  std::optional<Quantity> Find(std::string_view resource) const;
  Quantity operator[](std::string_view resource) const { return Find(resource).value_or(Quantity()); }
  bool IsAtLeast(const ResourceList& required) const;
  // Compares quantities by value, so "1" equals "1000m".
  bool operator==(const ResourceList&) const = default;

  void Set(std::string_view resource, const Quantity& quantity);
  ResourceList& operator+=(const ResourceList& other);
  // Raises each quantity to at least the corresponding quantity of `other`.
  void MergeMax(const ResourceList& other);

 private:
  QuantityMap quantities_;
};

}  // namespace usher
