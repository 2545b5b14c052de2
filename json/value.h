#pragma once

#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "json/json_node.h"

namespace usher {

// Iterates over the members of an object or the items of an array. `Handle` is Value or MutableValue.
template <class Handle>
class ChildIterator {
 public:
  using value_type = Handle;
  using difference_type = std::ptrdiff_t;

  ChildIterator(json_internal::Node* node = nullptr) : node_(node) {}
  Handle operator*() const { return Handle(node_); }
  ChildIterator& operator++() { return *this = node_->next; }
  ChildIterator operator++(int) { return std::exchange(node_, node_->next); }
  bool operator==(const ChildIterator&) const = default;

 private:
  json_internal::Node* node_;
};

template <class Handle>
struct ChildRange {
  ChildIterator<Handle> begin() const { return first_child; }
  ChildIterator<Handle> end() const { return nullptr; }
  json_internal::Node* first_child;
};

// A non-owning handle to a JSON value, or to an absent value; valid for the lifetime of its Document. Reads
// never fail: a member of a non-object is absent, so pod["metadata"]["name"].AsString() needs no checks.
class Value {
 public:
  Value() = default;
  explicit Value(json_internal::Node* node) : node_(node) {}

  JsonType GetType() const { return node_ == nullptr ? JsonType::kAbsent : node_->type; }
  bool Exists() const { return node_ != nullptr; }
  bool IsNull() const { return GetType() == JsonType::kNull; }
  bool IsString() const { return GetType() == JsonType::kString; }
  bool IsArray() const { return GetType() == JsonType::kArray; }
  bool IsObject() const { return GetType() == JsonType::kObject; }
  // Returns false for absent and null values, which Kubernetes treats as equivalent.
  explicit operator bool() const { return GetType() > JsonType::kNull; }

  // Returns this value's key in its parent object, or "".
  std::string_view GetKey() const { return Exists() ? node_->key : std::string_view(); }
  // Returns the string, or "" for any other type.
  std::string_view AsString() const {
    return IsString() ? std::string_view(node_->text.data, node_->text.size) : std::string_view();
  }
  std::optional<bool> AsBool() const {
    return GetType() == JsonType::kBool ? std::optional(node_->boolean) : std::nullopt;
  }
  // Returns the value of a 64-bit integer literal, or nullopt for anything else, including 5.0.
  std::optional<int64_t> AsInteger() const {
    return GetType() == JsonType::kInteger ? std::optional(node_->integer) : std::nullopt;
  }
  std::optional<double> AsNumber() const {
    if (GetType() == JsonType::kInteger) return static_cast<double>(node_->integer);
    return GetType() == JsonType::kFloat ? std::optional(node_->real) : std::nullopt;
  }

  // Returns the first member with the key `name`, or an absent value, in linear time.
  Value operator[](std::string_view name) const {
    json_internal::Node* member = FindFirstChild(JsonType::kObject);
    while (member != nullptr && !json_internal::HasKey(*member, name)) member = member->next;
    return Value(member);
  }
  ChildRange<Value> GetMembers() const { return {FindFirstChild(JsonType::kObject)}; }
  ChildRange<Value> GetItems() const { return {FindFirstChild(JsonType::kArray)}; }
  ChildRange<Value> GetChildren() const { return IsObject() ? GetMembers() : GetItems(); }
  // Returns the number of members or items, in linear time; 0 for a scalar.
  size_t size() const { return std::ranges::distance(GetChildren()); }
  bool empty() const { return GetChildren().first_child == nullptr; }

  // Return or append compact JSON. An absent value is serialized as null.
  std::string ToJson() const;
  void AppendJson(std::string& out) const;

  // Compares recursively, ignoring member order.
  bool operator==(Value other) const;

  json_internal::Node* GetNode() const { return node_; }

 protected:
  json_internal::Node* FindFirstChild(JsonType container) const {
    return GetType() == container ? json_internal::GetFirstChild(*node_) : nullptr;
  }

 private:
  json_internal::Node* node_ = nullptr;
};

// A value to write into a document: a scalar, an empty container or any Value. It does not own its string or
// Value, so use it only as a parameter.
class Literal {
 public:
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is stored too.
  Literal(std::string_view text) : node_{.text = {text.data(), text.size()}, .type = JsonType::kString} {}
  Literal(const std::string& text) : Literal(std::string_view(text)) {}
  Literal(const char* text) : Literal(std::string_view(text)) {}
  Literal(int64_t integer) : node_{.integer = integer, .type = JsonType::kInteger} {}
  Literal(int integer) : Literal(int64_t{integer}) {}
  Literal(double real) : node_{.real = real, .type = JsonType::kFloat} {}
  Literal(bool boolean) : node_{.boolean = boolean, .type = JsonType::kBool} {}
  // An absent value becomes null.
  Literal(Value value) : node_{.type = JsonType::kNull}, borrowed_(value.GetNode()) {}
  static Literal MakeNull() { return Literal(JsonType::kNull); }
  static Literal MakeObject() { return Literal(JsonType::kObject); }
  static Literal MakeArray() { return Literal(JsonType::kArray); }

  Value GetValue() const { return Value(borrowed_ != nullptr ? borrowed_ : &node_); }

 private:
  explicit Literal(JsonType type) : node_{.type = type} {}

  mutable json_internal::Node node_;
  json_internal::Node* borrowed_ = nullptr;
};

// An editable Value. Edits are immediately visible through every handle and invalidate no handle to another
// value. Writing an equal value records no edit. Writing into the wrong type throws std::logic_error.
class MutableValue : public Value {
 public:
  using Value::Value;

  MutableValue operator[](std::string_view name) const {
    return MutableValue(Value::operator[](name).GetNode());
  }
  ChildRange<MutableValue> GetMembers() const { return {FindFirstChild(JsonType::kObject)}; }
  ChildRange<MutableValue> GetItems() const { return {FindFirstChild(JsonType::kArray)}; }
  ChildRange<MutableValue> GetChildren() const { return IsObject() ? GetMembers() : GetItems(); }

  void Assign(const Literal& literal) const;
  MutableValue SetMember(std::string_view name, const Literal& literal) const;
  // Adds a member in constant time and returns it. The object must not already have the key `name`.
  MutableValue AddMember(std::string_view name, const Literal& literal) const;
  // Return the member `name`, after setting it to an empty object or array if it has any other type.
  MutableValue EnsureObject(std::string_view name) const;
  MutableValue EnsureArray(std::string_view name) const;
  // Removes every member with the key `name`. Does nothing if this value is not an object.
  void RemoveMember(std::string_view name) const;

  MutableValue AppendItem(const Literal& literal) const;
  // Keeps only `children`, which must be distinct children of this container, in the given order.
  void ReplaceChildren(std::span<const MutableValue> children) const;
};

}  // namespace usher
