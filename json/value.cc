#include "json/value.h"

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

namespace usher {
namespace {

using json_internal::Node;

bool IsContainer(const Node& node) { return node.type >= JsonType::kArray; }

std::vector<Value> GetSortedMembers(Value object) {
  auto members = std::ranges::to<std::vector>(object.GetMembers());
  std::ranges::stable_sort(members, {}, &Value::GetKey);
  return members;
}

// Returns whether `a` and `b` refer to the same tape position, as in a document and its fork.
bool IsSameLazyContainer(const Node& a, const Node& b) {
  return a.lazy && b.lazy && a.tape.document == b.tape.document && a.tape.index == b.tape.index;
}

bool HasEqualMembers(Value a, Value b) {
  if (std::ranges::equal(a.GetMembers(), b.GetMembers(), {}, &Value::GetKey, &Value::GetKey))
    return std::ranges::equal(a.GetMembers(), b.GetMembers());
  return a.size() == b.size() &&
         std::ranges::equal(GetSortedMembers(a), GetSortedMembers(b),
                            [](Value x, Value y) { return x.GetKey() == y.GetKey() && x == y; });
}

// Makes the newly created node `target` a deep copy of `source`, marked as inserted.
void CopyNode(Node& target, Node& source) {
  json_internal::Storage& storage = *target.storage;
  target.type = source.type;
  target.inserted = true;
  target.author = storage.author;
  if (source.type == JsonType::kString) {
    const std::string_view text = storage.CopyString(Value(&source).AsString());
    target.text = {text.data(), text.size()};
  } else if (IsContainer(source)) {
    for (Node* child = GetFirstChild(source); child != nullptr; child = child->next) {
      Node& copy = *storage.CreateNode();
      copy.key = storage.CopyString(child->key);
      CopyNode(copy, *child);
      LinkChild(target, copy);
    }
  } else if (source.type == JsonType::kInteger) {
    target.integer = source.integer;
  } else if (source.type == JsonType::kFloat) {
    target.real = source.real;
  } else if (source.type == JsonType::kBool) {
    target.boolean = source.boolean;
  }
}

void MarkDirty(Node* node) {
  ++node->storage->edit_count;
  for (; node != nullptr && !node->dirty; node = node->parent) node->dirty = true;
}

// Records the removal of `child` for the patch. Stores a copy, so that iterators to `child` stay valid.
void RecordRemoval(Node& parent, const Node& child) {
  MarkDirty(&parent);
  if (child.inserted) return;
  Node& removed = *new (parent.storage->AllocateNodes(1)) Node(child);
  removed.author = parent.storage->author;
  removed.next = parent.removed_children;
  parent.removed_children = &removed;
}

MutableValue AddChild(Value container, JsonType type, std::string_view key, const Literal& literal) {
  if (container.GetType() != type) {
    constexpr std::string_view kTypeNames[] = {"absent", "null",   "bool",  "integer",
                                               "float",  "string", "array", "object"};
    throw std::logic_error(fmt::format("cannot add child \"{}\": expected {}, got {}", key,
                                       kTypeNames[std::to_underlying(type)],
                                       kTypeNames[std::to_underlying(container.GetType())]));
  }
  Node& parent = *container.GetNode();
  GetFirstChild(parent);
  Node& child = *parent.storage->CreateNode();
  child.key = parent.storage->CopyString(key);
  CopyNode(child, *literal.GetValue().GetNode());
  LinkChild(parent, child);
  MarkDirty(&parent);
  return MutableValue(&child);
}

}  // namespace

std::string_view json_internal::Storage::CopyString(std::string_view text) {
  if (text.empty()) return {};
  char* copy = static_cast<char*>(arena.allocate(text.size(), 1));
  text.copy(copy, text.size());
  return {copy, text.size()};
}

bool Value::operator==(Value other) const {
  if (GetType() != other.GetType()) return AsNumber() && AsNumber() == other.AsNumber();
  if (Exists() && IsSameLazyContainer(*node_, *other.node_)) return true;
  if (IsObject()) return HasEqualMembers(*this, other);
  if (IsArray()) return std::ranges::equal(GetItems(), other.GetItems());
  if (IsString()) return AsString() == other.AsString();
  return AsBool() == other.AsBool() && AsInteger() == other.AsInteger() && AsNumber() == other.AsNumber();
}

void MutableValue::Assign(const Literal& literal) const {
  if (!Exists()) throw std::logic_error("cannot assign to an absent value");
  if (GetType() == literal.GetValue().GetType() && *this == literal.GetValue()) return;
  Node& target = *GetNode();
  // Copied into a temporary, because `literal` may be an ancestor or a descendant of `target`.
  Node copy{.key = target.key, .next = target.next, .parent = target.parent, .storage = target.storage};
  CopyNode(copy, *literal.GetValue().GetNode());
  if (target.parent != nullptr) RecordRemoval(*target.parent, target);
  target = copy;
  if (!IsContainer(target)) return;
  for (Node* child = target.children.first; child != nullptr; child = child->next) child->parent = &target;
}

MutableValue MutableValue::SetMember(std::string_view name, const Literal& literal) const {
  const MutableValue member = (*this)[name];
  if (!member.Exists()) return AddMember(name, literal);
  member.Assign(literal);
  return member;
}

MutableValue MutableValue::AddMember(std::string_view name, const Literal& literal) const {
  return AddChild(*this, JsonType::kObject, name, literal);
}

MutableValue MutableValue::AppendItem(const Literal& literal) const {
  return AddChild(*this, JsonType::kArray, {}, literal);
}

MutableValue MutableValue::EnsureObject(std::string_view name) const {
  const MutableValue member = (*this)[name];
  return member.IsObject() ? member : SetMember(name, Literal::MakeObject());
}

MutableValue MutableValue::EnsureArray(std::string_view name) const {
  const MutableValue member = (*this)[name];
  return member.IsArray() ? member : SetMember(name, Literal::MakeArray());
}

void MutableValue::RemoveMember(std::string_view name) const {
  Node* previous = nullptr;
  for (Node* member = FindFirstChild(JsonType::kObject); member != nullptr; member = member->next) {
    if (!HasKey(*member, name)) {
      previous = member;
      continue;
    }
    Node::Children& children = GetNode()->children;
    (previous == nullptr ? children.first : previous->next) = member->next;
    if (children.last == member) children.last = previous;
    RecordRemoval(*GetNode(), *member);
  }
}

void MutableValue::ReplaceChildren(std::span<const MutableValue> children) const {
  if (std::ranges::equal(GetChildren(), children, {}, &Value::GetNode, &Value::GetNode)) return;
  Node& container = *GetNode();
  // A null parent temporarily marks the children to keep.
  for (const MutableValue child : children) child.GetNode()->parent = nullptr;
  for (const MutableValue child : GetChildren()) {
    if (child.GetNode()->parent != nullptr) RecordRemoval(container, *child.GetNode());
  }
  container.children = {};
  for (const MutableValue child : children) LinkChild(container, *child.GetNode());
  container.author = container.storage->author;
  MarkDirty(&container);
}

}  // namespace usher
