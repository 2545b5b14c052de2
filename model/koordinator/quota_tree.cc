#include "model/koordinator/quota_tree.h"

#include <unordered_set>

namespace usher::koordinator {

namespace {

constexpr std::string_view kNameIndex = "name/";
constexpr std::string_view kParentIndex = "parent/";
constexpr std::string_view kNamespaceIndex = "namespace/";

std::string MakeIndexKey(std::string_view index, std::string_view value) {
  return std::string(index).append(value);
}

}  // namespace

std::vector<std::string> QuotaTree::GetIndexKeys(const Quota& quota) {
  std::vector keys = {MakeIndexKey(kNameIndex, quota.name), MakeIndexKey(kParentIndex, quota.parent)};
  for (const std::string& name : quota.namespaces) keys.push_back(MakeIndexKey(kNamespaceIndex, name));
  return keys;
}

std::vector<const Quota*> QuotaTree::Lookup(std::string_view index, std::string_view value) const {
  std::vector<const Quota*> quotas;
  for (auto& quota : lookup_(MakeIndexKey(index, value)))
    quotas.push_back(retained_.emplace_back(std::move(quota)).get());
  return quotas;
}

std::vector<const Quota*> QuotaTree::ListByName(std::string_view name) const {
  return Lookup(kNameIndex, name);
}

std::vector<const Quota*> QuotaTree::ListByBoundNamespace(std::string_view namespace_name) const {
  return Lookup(kNamespaceIndex, namespace_name);
}

const Quota* QuotaTree::Find(std::string_view name) const {
  const std::vector<const Quota*> quotas = ListByName(name);
  return quotas.empty() ? nullptr : quotas.front();
}

std::vector<const Quota*> QuotaTree::ListChildren(std::string_view parent,
                                                  std::string_view excluded_name) const {
  std::vector<const Quota*> children = Lookup(kParentIndex, parent);
  std::erase_if(children, [&](const Quota* child) { return child->name == excluded_name; });
  return children;
}

QuotaTree::Ancestry QuotaTree::GetAncestry(const Quota& quota) const {
  std::vector<const Quota*> ancestors;
  std::unordered_set<const Quota*> visited;
  for (const Quota* current = &quota; !current->IsUnderRoot();) {
    if (current->parent == quota.name) return {std::move(ancestors), Ancestry::End::kOwnCycle};
    current = Find(current->parent);
    if (current == nullptr) return {std::move(ancestors), Ancestry::End::kMissingParent};
    if (!visited.insert(current).second) return {std::move(ancestors), Ancestry::End::kOtherCycle};
    ancestors.push_back(current);
  }
  return {std::move(ancestors), Ancestry::End::kRoot};
}

bool QuotaTree::CanGuarantee(const Quota& quota, const Ancestry& ancestry) const {
  if (quota.guaranteed.IsAtLeast(quota.min)) return true;
  ResourceList required = quota.min;
  required.MergeMax(quota.guaranteed);
  std::string_view child_name = quota.name;
  for (const Quota* ancestor : ancestry.ancestors) {
    for (const Quota* sibling : ListChildren(ancestor->name, child_name)) required += sibling->guaranteed;
    required.MergeMax(ancestor->min);
    if (ancestor->guaranteed.IsAtLeast(required)) return true;
    child_name = ancestor->name;
  }
  return false;
}

}  // namespace usher::koordinator
