#include "model/apimachinery/manifests.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include <fmt/core.h>

#include "base/text.h"
#include "json/json_scanner.h"

namespace usher {
namespace {

using LocatedDocuments = std::vector<LocatedDocument>;

// Returns the end offset of the JSON object at the start of `text`, assuming that it is well-formed.
size_t FindObjectEnd(std::string_view text) {
  size_t depth = 0;
  JsonScanner scanner;
  for (size_t i = 0; (i = scanner.FindNextUnquoted(text, i)) < text.size(); ++i) {
    if (text[i] == '{') ++depth;
    if (text[i] == '}' && --depth == 0) return i + 1;
  }
  return text.size();
}

// Returns `json` reparsed as YAML, which adds line numbers and keeps the last duplicate key. Falls back to
// `parsed` if that fails, or if `json` contains a character that only YAML treats as a line break.
LocatedDocument LocateJson(std::string_view json, Document parsed, size_t line) {
  const bool has_line_break = json.contains("\xC2\x85") || json.contains("\u2028") || json.contains("\u2029");
  Result<LocatedDocuments> as_yaml = ParseYamlWithLines(json, line);
  if (!as_yaml || has_line_break) return {std::move(parsed), {.line = line}};
  return std::move(as_yaml->front());
}

// Parses `text` as concatenated JSON objects, the output format of jq. Returns nullopt for any other text.
std::optional<LocatedDocuments> ParseJsonStream(std::string_view text) {
  LocatedDocuments documents;
  size_t line = 1;
  while (!TrimWhitespace(text).empty()) {
    const size_t start = TrimWhitespace(text).data() - text.data();
    if (text[start] != '{') return std::nullopt;
    line += std::ranges::count(text.substr(0, start), '\n');
    const std::string_view json = text.substr(start, FindObjectEnd(text.substr(start)));
    Result<Document> parsed = Document::Parse(json);
    if (!parsed) return std::nullopt;
    documents.push_back(LocateJson(json, std::move(*parsed), line));
    line += std::ranges::count(json, '\n');
    text.remove_prefix(start + json.size());
  }
  return documents;
}

// Returns a copy of `item`, with kind and apiVersion derived from `list` if `item` omits both.
Document CopyListItem(Value list, Value item) {
  Document object(item);
  const std::string_view kind = list["kind"].AsString();
  if (item.IsObject() && !item["kind"] && !item["apiVersion"] && kind.ends_with("List")) {
    object.GetMutableRoot().SetMember("kind", kind.substr(0, kind.size() - 4));
    object.GetMutableRoot().SetMember("apiVersion", list["apiVersion"]);
  }
  return object;
}

// Moves `source` to `objects`, or appends its items if it has an `items` field.
void AppendObjects(LocatedDocument& source, LocatedDocuments& objects) {
  const Value root = source.document.GetRoot();
  if (!root["items"].Exists()) return objects.push_back(std::move(source));
  for (const auto [index, item] : std::views::enumerate(root["items"].GetItems())) {
    SourceLines& lines = source.lines.children["items"].children[std::to_string(index)];
    if (lines.line == 0) lines.line = source.lines.line;
    objects.push_back({CopyListItem(root, item), std::move(lines)});
  }
}

}  // namespace

Result<LocatedDocuments> ParseManifestsWithLines(std::string_view text) {
  text = StripByteOrderMark(text);
  std::optional<LocatedDocuments> json = ParseJsonStream(text);
  Result<LocatedDocuments> documents = json ? std::move(*json) : ParseYamlWithLines(text);
  if (!documents) return documents;
  LocatedDocuments objects;
  for (LocatedDocument& located : *documents) AppendObjects(located, objects);
  for (const auto& [index, located] : std::views::enumerate(objects)) {
    const Value object = located.document.GetRoot();
    if (object["items"].Exists())
      return Error{fmt::format("line {}: object {} is a list inside a list", located.lines.line, index + 1)};
    if (object["kind"].AsString().empty() || object["apiVersion"].AsString().empty())
      return Error{
          fmt::format("line {}: object {} needs a kind and an apiVersion", located.lines.line, index + 1)};
  }
  return objects;
}

Result<std::vector<Document>> ParseManifests(std::string_view text) {
  return ParseManifestsWithLines(text).transform(DropSourceLines);
}

}  // namespace usher
