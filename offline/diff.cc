#include "offline/diff.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "json/json_patch.h"
#include "json/yaml_writer.h"
#include "offline/secret_fields.h"

namespace usher {
namespace {

constexpr size_t kMaxSummaryLength = 300;

// Returns the key that pairs `child` with its other version: the member key, else `name`, else the value.
std::string GetMatchKey(Value child, bool is_member) {
  if (is_member) return std::string(child.GetKey());
  return (child["name"].IsString() ? child["name"] : child).ToJson();
}

class DiffWriter {
 public:
  DiffWriter(Value before, Value after, std::vector<DiffLine>& lines) : lines_(lines) {
    for (const Edit& edit : ListEdits(after)) authors_[edit.value.GetNode()] = edit.author;
    for (const Value root : {before, after}) {
      for (const Value secret : FindSecretFields(root)) secrets_.insert(secret.GetNode());
    }
  }

  // `before` and `after` must both be objects or both be arrays.
  void CompareChildren(Value before, Value after, size_t indent, EditAuthor author) {
    const bool is_member = after.IsObject();
    std::vector<Value> unmatched;
    StringMap<std::deque<size_t>> indexes_by_key;
    for (const Value child : before.GetChildren()) {
      indexes_by_key[GetMatchKey(child, is_member)].push_back(unmatched.size());
      unmatched.push_back(child);
    }
    std::vector<std::pair<Value, Value>> pairs;
    size_t last_index = 0;
    for (const Value child : after.GetChildren()) {
      std::deque<size_t>& indexes = indexes_by_key[GetMatchKey(child, is_member)];
      // A reordered array item is shown as removed and added.
      const bool is_matched = !indexes.empty() && (is_member || indexes.front() >= last_index);
      pairs.emplace_back(is_matched ? std::exchange(unmatched[last_index = indexes.front()], {}) : Value(),
                         child);
      if (is_matched) indexes.pop_front();
    }
    for (const Value child : unmatched) {
      if (child.Exists()) WriteValue(kRemoved, child, is_member, std::string(indent, ' '), {});
    }
    for (const auto& [old_child, new_child] : pairs)
      ComparePair(old_child, new_child, is_member, indent, author);
  }

 private:
  using enum DiffLine::Kind;

  EditAuthor GetAuthor(Value value, EditAuthor parent_author) const {
    const auto found = authors_.find(value.GetNode());
    return found == authors_.end() ? parent_author : found->second;
  }

  void ComparePair(Value before, Value after, bool is_member, size_t indent, EditAuthor author) {
    if (before == after) return;
    const std::string prefix(indent, ' ');
    if (before.GetType() != after.GetType() || (!after.IsObject() && !after.IsArray()) ||
        secrets_.contains(after.GetNode())) {
      if (before.Exists()) WriteValue(kRemoved, before, is_member, prefix, {});
      return WriteValue(kAdded, after, is_member, prefix, author);
    }
    lines_.push_back({kContext, prefix + (is_member ? FormatYamlString(after.GetKey()) + ":"
                                                    : "- name: " + FormatYamlLeaf(after["name"]))});
    CompareChildren(before, after, indent + (after.IsArray() ? 0 : 2), GetAuthor(after, author));
  }

  // `prefix` is the indentation, including the dash of each array item that starts on the same line.
  void WriteValue(DiffLine::Kind kind, Value value, bool is_member, const std::string& prefix,
                  EditAuthor author) {
    author = GetAuthor(value, author);
    const std::string head = prefix + (is_member ? FormatYamlString(value.GetKey()) + ":" : "-");
    if (secrets_.contains(value.GetNode()))
      return lines_.push_back({kind, head + " " + std::string(kRedactedText), author, true});
    if (IsYamlLeaf(value)) return lines_.push_back({kind, head + " " + FormatYamlLeaf(value), author, true});
    if (is_member) lines_.push_back({kind, head});
    const std::string child_indent(prefix.size() + (is_member && value.IsArray() ? 0 : 2), ' ');
    std::string child_prefix = is_member ? child_indent : head + " ";
    for (const Value child : value.GetChildren())
      WriteValue(kind, child, value.IsObject(), std::exchange(child_prefix, child_indent), author);
  }

  std::unordered_map<const json_internal::Node*, EditAuthor> authors_;
  std::unordered_set<const json_internal::Node*> secrets_;
  std::vector<DiffLine>& lines_;
};

}  // namespace

std::vector<DiffLine> ComputeDiff(Value before, Value after) {
  std::vector<DiffLine> lines;
  if (before != after) DiffWriter(before, after, lines).CompareChildren(before, after, 0, {});
  return lines;
}

std::string SummarizeDiff(Value before, Value after) {
  std::vector<std::string> parts;
  for (const DiffLine& line : ComputeDiff(before, after)) {
    const std::string_view text = TrimWhitespace(line.text);
    if (!line.is_leaf || text.starts_with("usher.internal/")) continue;
    parts.push_back(std::to_underlying(line.kind) + TruncateText(text, kMaxSummaryLength / 5));
  }
  return TruncateText(JoinStrings(parts, ", "), kMaxSummaryLength);
}

}  // namespace usher
