#include "model/apimachinery/strategic_merge.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <vector>

#include <fmt/core.h>

#include "base/text.h"
#include "json/json_writer.h"

namespace usher {
namespace {

constexpr std::string_view kDirective = "$patch";
constexpr std::string_view kRetainKeys = "$retainKeys";
constexpr std::string_view kSetOrder = "$setElementOrder/";
constexpr std::string_view kDeleteFromList = "$deleteFromPrimitiveList/";
constexpr MergeField kDefaultField;

// Maps each item of a list to the index of its first occurrence. Items are identified by their member
// `merge_key`, or by their whole value if `merge_key` is empty.
class ListItemIndex {
 public:
  explicit ListItemIndex(std::string_view merge_key) : merge_key_(merge_key) {}

  void Add(Value item) { indices_.try_emplace(GetIdentity(item), size_++); }
  std::optional<size_t> Find(Value item) const {
    const auto found = indices_.find(GetIdentity(item));
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
  }
  size_t size() const { return size_; }

 private:
  std::string GetIdentity(Value item) const {
    return (merge_key_.empty() ? item : item[merge_key_]).ToJson();
  }

  std::string_view merge_key_;
  StringMap<size_t> indices_;
  size_t size_ = 0;
};

// Sorts `items` into `patch_order`. An item that is not in the patch keeps its original order, and precedes a
// patch item only if it did in the original list, the first `old_count` items of `original_order`.
std::vector<MutableValue> OrderItems(std::span<const MutableValue> items, const ListItemIndex& patch_order,
                                     const ListItemIndex& original_order, size_t old_count) {
  struct RankedItem {
    MutableValue item;
    size_t rank;
    std::optional<size_t> old_index;
  };
  std::vector<RankedItem> patch_items;
  std::vector<RankedItem> other_items;
  for (const MutableValue item : items) {
    std::optional<size_t> old_index = original_order.Find(item);
    if (old_index >= old_count) old_index.reset();
    const std::optional<size_t> rank = patch_order.Find(item);
    (rank ? patch_items : other_items)
        .push_back({item, rank.value_or(old_index.value_or(old_count)), old_index});
  }
  std::ranges::stable_sort(patch_items, {}, &RankedItem::rank);
  std::ranges::stable_sort(other_items, {}, &RankedItem::rank);
  std::vector<MutableValue> ordered;
  ordered.reserve(items.size());
  auto other = other_items.begin();
  for (const RankedItem& next : patch_items) {
    for (; other != other_items.end() && other->old_index && other->old_index < next.old_index; ++other)
      ordered.push_back(other->item);
    ordered.push_back(next.item);
  }
  for (; other != other_items.end(); ++other) ordered.push_back(other->item);
  return ordered;
}

bool IsDirective(std::string_view key) {
  return key.starts_with('$') && (key == kDirective || key == kRetainKeys || key.starts_with(kSetOrder) ||
                                  key.starts_with(kDeleteFromList));
}

const MergeField& GetChildField(const MergeField& field, std::string_view name) {
  const MergeField* child = field.FindField(name);
  return child != nullptr ? *child : kDefaultField;
}

// Kubernetes drops maps that contain $patch from a new subtree, but keeps them in a replacement subtree.
enum class CopyMode { kAdd, kReplace };

bool ShouldCopy(Value value, CopyMode mode) {
  return mode == CopyMode::kReplace || !value[kDirective].Exists();
}

// Copies `patch` to `out` without null members and directives.
void CopyPatchValue(Value patch, CopyMode mode, MutableValue out) {
  if (patch.IsObject()) {
    out.Assign(Literal::MakeObject());
    for (const Value member : patch.GetMembers()) {
      if (!member || IsDirective(member.GetKey()) || !ShouldCopy(member, mode)) continue;
      CopyPatchValue(member, mode, out.AddMember(member.GetKey(), Literal::MakeNull()));
    }
  } else if (patch.IsArray()) {
    out.Assign(Literal::MakeArray());
    for (const Value item : patch.GetItems()) {
      if (ShouldCopy(item, mode)) CopyPatchValue(item, mode, out.AppendItem(Literal::MakeNull()));
    }
  } else {
    out.Assign(patch);
  }
}

void SetMemberFromPatch(MutableValue object, Value member) {
  if (!member || !ShouldCopy(member, CopyMode::kAdd)) return object.RemoveMember(member.GetKey());
  const MutableValue old = object[member.GetKey()];
  CopyPatchValue(member, CopyMode::kAdd,
                 old.Exists() ? old : object.AddMember(member.GetKey(), Literal::MakeNull()));
}

Error MakeDirectiveError(Value directive) {
  return Error{fmt::format(R"($patch must be "replace" or "delete", got {})", directive.ToJson())};
}

Error MakeMergeKeyError(const MergeField& list) {
  return Error{fmt::format("each item of {} needs the merge key {}", list.name, QuoteString(list.merge_key))};
}

void RemoveChildrenIf(MutableValue container, const auto& predicate) {
  auto children = std::ranges::to<std::vector>(container.GetChildren());
  std::erase_if(children, predicate);
  container.ReplaceChildren(children);
}

Status MergeMap(MutableValue target, Value patch, const MergeField& field,
                const ListReplacementObserver& observer);

// Applies the $patch items of `patch` to `list`, and returns the remaining items to merge.
Result<std::vector<Value>> ApplyListDirectives(MutableValue list, Value patch, const MergeField& field) {
  std::vector<Value> items;
  ListItemIndex deleted(field.merge_key);
  bool is_replaced = false;
  for (const Value item : patch.GetItems()) {
    const Value directive = item[kDirective];
    if (directive.AsString() == "replace") {
      is_replaced = true;
    } else if (directive.Exists() && directive.AsString() != "delete") {
      return MakeDirectiveError(directive);
    } else if (!field.merge_key.empty() && !item[field.merge_key].Exists()) {
      return MakeMergeKeyError(field);
    } else if (directive.Exists()) {
      deleted.Add(item);
    } else {
      items.push_back(item);
    }
  }
  if (is_replaced) {
    list.ReplaceChildren({});
    for (const Value item : items)
      CopyPatchValue(item, CopyMode::kReplace, list.AppendItem(Literal::MakeNull()));
    items.clear();
  } else if (deleted.size() > 0) {
    RemoveChildrenIf(list, [&](Value item) { return deleted.Find(item).has_value(); });
  }
  return items;
}

Status MergeList(MutableValue list, Value patch, const MergeField& field,
                 const ListReplacementObserver& observer) {
  if (field.kind != MergeField::Kind::kKeyedList && field.kind != MergeField::Kind::kStringSet) {
    if (list == patch) return {};
    if (observer) observer(list, patch);
    CopyPatchValue(patch, CopyMode::kReplace, list);
    return {};
  }
  const Result<std::vector<Value>> items = ApplyListDirectives(list, patch, field);
  if (!items) return Error{items.error()};
  ListItemIndex existing(field.merge_key);
  std::vector<MutableValue> merged;
  for (const MutableValue item : list.GetItems()) {
    // A set is deduplicated. A keyed list keeps duplicates, and the patch applies to the first.
    if (field.merge_key.empty() && existing.Find(item)) continue;
    existing.Add(item);
    merged.push_back(item);
  }
  const size_t old_count = merged.size();
  ListItemIndex patch_order(field.merge_key);
  for (const Value item : *items) {
    patch_order.Add(item);
    if (const std::optional<size_t> index = existing.Find(item); !index) {
      existing.Add(item);
      CopyPatchValue(item, CopyMode::kReplace, merged.emplace_back(list.AppendItem(Literal::MakeNull())));
    } else if (item.IsObject()) {
      if (Status status = MergeMap(merged[*index], item, field, observer); !status) return status;
    }
  }
  list.ReplaceChildren(OrderItems(merged, patch_order, existing, old_count));
  return {};
}

// Returns whether the non-directive items of `patch_list` are a subsequence of `order`.
bool FollowsOrder(Value patch_list, Value order, std::string_view merge_key) {
  if (order.empty()) return true;
  auto next = order.GetItems().begin();
  const auto get_identity = [&](Value item) { return merge_key.empty() ? item : item[merge_key]; };
  for (const Value item : patch_list.GetItems()) {
    if (item[kDirective].Exists()) continue;
    next = std::ranges::find(next, order.GetItems().end(), get_identity(item), get_identity);
    if (next == order.GetItems().end()) return false;
    ++next;
  }
  return true;
}

// Returns the original order as Kubernetes computes it: after deleting and appending in place, so new items
// that reuse the slots of deleted items rank as the last original items.
ListItemIndex IndexOriginalOrder(Value old_list, Value patch_list, std::string_view merge_key) {
  ListItemIndex deleted(merge_key);
  for (const Value item : patch_list.GetItems()) {
    if (item[kDirective].AsString() == "delete") deleted.Add(item);
  }
  ListItemIndex ranks(merge_key);
  for (const Value item : old_list.GetItems()) {
    if (!deleted.Find(item)) ranks.Add(item);
  }
  const size_t original_size = old_list.size();
  for (const Value item : patch_list.GetItems()) {
    if (ranks.size() < original_size && !item[kDirective].Exists() && !ranks.Find(item)) ranks.Add(item);
  }
  return ranks;
}

// Merges the list that the $setElementOrder directive `order` names, then reorders the list.
Status MergeInOrder(MutableValue target, Value patch, Value order, const MergeField& parent,
                    const ListReplacementObserver& observer) {
  const std::string_view name = order.GetKey().substr(kSetOrder.size());
  const MergeField& field = GetChildField(parent, name);
  const Value patch_list = patch[name];
  const MutableValue old_list = target[name];
  if (!order.IsArray() || (patch_list.Exists() && !patch_list.IsArray()) || (old_list && !old_list.IsArray()))
    return Error{fmt::format("{} and the field that it orders must be lists", order.GetKey())};
  if (!FollowsOrder(patch_list, order, field.merge_key))
    return Error{fmt::format("{} must list the patch's items, in the patch's order", order.GetKey())};
  ListItemIndex patch_order(field.merge_key);
  for (const Value item : order.GetItems()) {
    if (!field.merge_key.empty() && !item[field.merge_key].Exists()) return MakeMergeKeyError(field);
    patch_order.Add(item);
  }
  const ListItemIndex original_order = IndexOriginalOrder(old_list, patch_list, field.merge_key);
  if (patch_list && old_list) {
    if (Status status = MergeList(old_list, patch_list, field, observer); !status) return status;
  } else if (patch_list) {
    SetMemberFromPatch(target, patch_list);
  }
  const auto merged = std::ranges::to<std::vector>(target[name].GetItems());
  target[name].ReplaceChildren(OrderItems(merged, patch_order, original_order, original_order.size()));
  return {};
}

Status RetainKeys(MutableValue target, Value patch, Value keys) {
  if (!keys.IsArray()) return Error{"$retainKeys must be a list"};
  const std::unordered_set retained(std::from_range,
                                    std::views::transform(keys.GetItems(), &Value::AsString));
  for (const Value member : patch.GetMembers()) {
    if (!member || IsDirective(member.GetKey()) || retained.contains(member.GetKey())) continue;
    return Error{fmt::format("$retainKeys must list {}, which the patch sets", QuoteString(member.GetKey()))};
  }
  RemoveChildrenIf(target, [&](Value member) { return !retained.contains(member.GetKey()); });
  return {};
}

void DeleteFromList(MutableValue target, Value deletions) {
  const std::string_view name = deletions.GetKey().substr(kDeleteFromList.size());
  if (deletions.IsNull()) return target.RemoveMember(name);
  if (!target[name].IsArray()) return;
  ListItemIndex deleted("");
  for (const Value item : deletions.GetItems()) deleted.Add(item);
  RemoveChildrenIf(target[name], [&](Value item) { return deleted.Find(item).has_value(); });
}

Status MergeMember(MutableValue target, Value member, const MergeField& parent,
                   const ListReplacementObserver& observer) {
  const MutableValue old = target[member.GetKey()];
  const MergeField& field = GetChildField(parent, member.GetKey());
  if (old.IsObject() && member.IsObject()) return MergeMap(old, member, field, observer);
  if (old.IsArray() && member.IsArray()) return MergeList(old, member, field, observer);
  SetMemberFromPatch(target, member);
  return {};
}

Status MergeMap(MutableValue target, Value patch, const MergeField& field,
                const ListReplacementObserver& observer) {
  if (const Value directive = patch[kDirective]; directive.Exists()) {
    const bool is_replace = directive.AsString() == "replace";
    if (!is_replace && directive.AsString() != "delete") return MakeDirectiveError(directive);
    target.Assign(Literal::MakeObject());
    if (is_replace) CopyPatchValue(patch, CopyMode::kReplace, target);
    return {};
  }
  if (const Value keys = patch[kRetainKeys]; keys.Exists()) {
    if (Status status = RetainKeys(target, patch, keys); !status) return status;
  }
  std::vector<std::string_view> ordered;
  for (const Value member : patch.GetMembers()) {
    if (!member.GetKey().starts_with(kSetOrder)) continue;
    ordered.push_back(member.GetKey().substr(kSetOrder.size()));
    if (Status status = MergeInOrder(target, patch, member, field, observer); !status) return status;
  }
  for (const Value member : patch.GetMembers()) {
    if (member.GetKey().starts_with(kDeleteFromList)) DeleteFromList(target, member);
    if (IsDirective(member.GetKey()) || std::ranges::contains(ordered, member.GetKey())) continue;
    if (Status status = MergeMember(target, member, field, observer); !status) return status;
  }
  return {};
}

}  // namespace

Status ApplyStrategicMergePatch(MutableValue target, Value patch, const MergeField& schema,
                                const ListReplacementObserver& observer) {
  if (!target.IsObject() || !patch.IsObject()) return Error{"a patch must be an object"};
  return MergeMap(target, patch, schema, observer);
}

}  // namespace usher
