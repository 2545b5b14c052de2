#pragma once

// The internal representation of a Document. Code outside json/ uses Value instead.

#include <cstdint>
#include <cstring>
#include <memory>
#include <memory_resource>
#include <string_view>

#include "base/memory_account.h"

namespace usher {

enum class JsonType : uint8_t { kAbsent, kNull, kBool, kInteger, kFloat, kString, kArray, kObject };

// The plugin that made an edit, and the profile or other object that specified the edit.
struct EditAuthor {
  std::string_view plugin;  // Must have static storage duration.
  std::string_view source;
};

namespace json_internal {

struct Storage;

// One JSON value. A parsed container remains `lazy`, a position in simdjson's tape, until its first read, so
// unread subtrees are never copied.
struct Node {
  struct Text {
    const char* data;
    size_t size;
  };
  struct Children {
    Node* first;
    Node* last;
  };
  struct TapePosition {
    const void* document;
    size_t index;
  };

  std::string_view key;
  Node* next = nullptr;
  union {
    Children children{};
    TapePosition tape;
    Text text;
    int64_t integer;
    double real;
    bool boolean;
  };
  JsonType type = JsonType::kAbsent;
  bool lazy = false;
  bool inserted = false;        // Created by an edit rather than by the parser.
  bool dirty = false;           // A descendant was edited.
  uint32_t original_index = 0;  // Index among the parent's children before any edit.
  Node* parent = nullptr;
  Node* removed_children = nullptr;  // Parsed children that edits have removed or overwritten.
  const EditAuthor* author = nullptr;
  Storage* storage = nullptr;
};

struct Storage {
  explicit Storage(size_t initial_block_bytes) : arena(initial_block_bytes, &memory) {}

  void* AllocateNodes(size_t count) { return arena.allocate(count * sizeof(Node), alignof(Node)); }
  Node* CreateNode() { return new (AllocateNodes(1)) Node{.storage = this}; }
  std::string_view CopyString(std::string_view text);

  AccountedResource memory;
  std::pmr::monotonic_buffer_resource arena;
  std::shared_ptr<void> tape;
  Node* root = CreateNode();
  const EditAuthor* author = nullptr;
  size_t edit_count = 0;
};

// Returns whether the key of `member` is `name`. A review looks up hundreds of short keys, for which inlined
// fixed-size comparisons are faster than a call to memcmp.
inline bool HasKey(const Node& member, std::string_view name) {
  const size_t size = name.size();
  if (member.key.size() != size) return false;
  const auto is_equal = [&](size_t offset, size_t count) {
    return std::memcmp(&member.key[offset], &name[offset], count) == 0;
  };
  if (size < 4 || size > 16) return member.key == name;
  return size < 8 ? is_equal(0, 4) && is_equal(size - 4, 4) : is_equal(0, 8) && is_equal(size - 8, 8);
}

// Creates the nodes for the direct children of the lazy container `node`.
void Materialize(Node& node);

inline Node* GetFirstChild(Node& container) {
  if (container.lazy) Materialize(container);
  return container.children.first;
}

// Appends `child` to the children of `parent` without recording an edit.
inline void LinkChild(Node& parent, Node& child) {
  child.parent = &parent;
  child.next = nullptr;
  (parent.children.last == nullptr ? parent.children.first : parent.children.last->next) = &child;
  parent.children.last = &child;
}

}  // namespace json_internal
}  // namespace usher
