#include "json/json_patch.h"

#include <algorithm>
#include <functional>

#include "json/json_writer.h"

namespace usher {
namespace {

using json_internal::Node;

// Returns whether `member` was overwritten and later set back to its original value.
bool IsRestored(Node& member) {
  if (member.parent == nullptr || member.parent->type != JsonType::kObject) return false;
  for (Node* original = member.parent->removed_children; original != nullptr; original = original->next) {
    if (original->key == member.key) return !original->dirty && Value(original) == Value(&member);
  }
  return false;
}

bool IsFullyRewritten(Node& node) {
  if (node.inserted) return !IsRestored(node);
  if (!node.dirty) return false;
  for (Node* child = node.children.first; child != nullptr; child = child->next) {
    if (!IsFullyRewritten(*child)) return false;
  }
  return node.children.first != nullptr || node.removed_children != nullptr;
}

bool HasOriginalOrder(const Node& array) {
  uint32_t previous_index = 0;
  for (const Node* item = array.children.first; item != nullptr; item = item->next) {
    if (item->inserted) continue;
    if (item->original_index < previous_index) return false;
    previous_index = item->original_index;
  }
  return true;
}

void AppendPointerToken(std::string& pointer, std::string_view token) {
  pointer += '/';
  size_t copied_size = 0;
  for (size_t i = 0; i < token.size(); ++i) {
    if (token[i] != '~' && token[i] != '/') continue;
    pointer.append(token.substr(copied_size, i - copied_size)).append(token[i] == '~' ? "~0" : "~1");
    copied_size = i + 1;
  }
  pointer += token.substr(copied_size);
}

EditAuthor GetAuthor(const Node& node) { return node.author != nullptr ? *node.author : EditAuthor(); }

// Appends to `edits` the changes that other authors made inside `node`, which the patch writes as one value.
void AppendNestedEdits(Node& node, const std::string& pointer, std::vector<Edit>& edits) {
  if (!node.dirty) return;
  size_t index = 0;
  for (Node* child = node.children.first; child != nullptr; child = child->next, ++index) {
    std::string child_pointer = pointer;
    AppendPointerToken(child_pointer,
                       node.type == JsonType::kObject ? std::string(child->key) : std::to_string(index));
    if (child->inserted && child->author != node.author)
      edits.push_back({child_pointer, Value(child), GetAuthor(*child)});
    AppendNestedEdits(*child, child_pointer, edits);
  }
}

// Traverses the dirty nodes and calls `emit` for each patch operation, in application order.
class Differ {
 public:
  using EmitFunction = std::function<void(std::string_view op, std::string_view pointer, Node&)>;

  // If `coalesce` is true, a fully rewritten container becomes one replace operation.
  Differ(bool coalesce, EmitFunction emit) : coalesce_(coalesce), emit_(std::move(emit)) {
    pointer_.reserve(128);
  }

  void DiffRoot(Value root) {
    if (!root.Exists()) return;
    Node& node = *root.GetNode();
    if (node.inserted) return emit_("replace", pointer_, node);
    if (node.dirty) DiffContainer(node);
  }

 private:
  void DiffContainer(Node& node) {
    if (node.type == JsonType::kObject) return DiffObject(node);
    if (HasOriginalOrder(node)) return DiffArray(node);
    emit_("replace", pointer_, node);
  }

  void DiffObject(Node& object) {
    for (Node* member = object.removed_children; member != nullptr; member = member->next) {
      if (!Value(&object)[member->key].Exists()) DiffChild(member->key, *member, /*is_removed=*/true);
    }
    for (Node* member = object.children.first; member != nullptr; member = member->next) {
      if (member->inserted ? !IsRestored(*member) : member->dirty) DiffChild(member->key, *member);
    }
  }

  void DiffArray(Node& array) {
    std::vector<Node*> removed;
    for (Node* item = array.removed_children; item != nullptr; item = item->next) removed.push_back(item);
    std::ranges::sort(removed, std::greater(), &Node::original_index);
    for (Node* item : removed) DiffChild(std::to_string(item->original_index), *item, /*is_removed=*/true);
    size_t index = 0;
    for (Node* item = array.children.first; item != nullptr; item = item->next, ++index) {
      if (item->inserted || item->dirty) DiffChild(std::to_string(index), *item);
    }
  }

  void DiffChild(std::string_view token, Node& child, bool is_removed = false) {
    const size_t parent_length = pointer_.size();
    AppendPointerToken(pointer_, token);
    if (is_removed || child.inserted) {
      emit_(is_removed ? "remove" : "add", pointer_, child);
    } else if (coalesce_ && IsFullyRewritten(child)) {
      emit_("replace", pointer_, child);
    } else {
      DiffContainer(child);
    }
    pointer_.resize(parent_length);
  }

  bool coalesce_;
  EmitFunction emit_;
  std::string pointer_;
};

}  // namespace

std::string BuildJsonPatch(Value edited) {
  std::string patch;
  Differ(/*coalesce=*/true, [&patch](std::string_view op, std::string_view pointer, Node& node) {
    if (patch.empty()) patch.reserve(2048);
    patch.append(patch.empty() ? R"([{"op":")" : R"(,{"op":")").append(op).append(R"(","path":)");
    AppendQuoted(patch, pointer);
    if (op != "remove") Value(&node).AppendJson(patch.append(R"(,"value":)"));
    patch += '}';
  }).DiffRoot(edited);
  if (!patch.empty()) patch += ']';
  // Covers the patch and its base64 copies in the AdmissionReview response and in the HTTP message.
  MemoryAccount::Charge(4 * patch.size());
  return patch;
}

std::vector<Edit> ListEdits(Value edited) {
  std::vector<Edit> edits;
  Differ(/*coalesce=*/false, [&edits](std::string_view op, std::string_view pointer, Node& node) {
    edits.push_back({std::string(pointer), op == "remove" ? Value() : Value(&node), GetAuthor(node)});
    if (op != "remove") AppendNestedEdits(node, std::string(pointer), edits);
  }).DiffRoot(edited);
  return edits;
}

}  // namespace usher
