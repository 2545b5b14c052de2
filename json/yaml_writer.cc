#include "json/yaml_writer.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "json/json_writer.h"
#include "json/yaml.h"

namespace usher {
namespace {

// YAML recognizes an implicit key only if its colon is within 1,024 characters.
constexpr size_t kMaxSimpleKeyLength = 1000;

bool IsAsciiLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool IsPlainScalarSafe(std::string_view text) {
  if (text.empty() || text.ends_with(':')) return false;
  // After a leading digit, punctuation could form a date or a time.
  const std::string_view punctuation = IsAsciiLetter(text[0]) || text[0] == '/' ? "-_./:@=+" : "";
  const auto is_safe = [&](char c) { return IsAsciiLetter(c) || IsDigit(c) || punctuation.contains(c); };
  if (!std::ranges::all_of(text, is_safe)) return false;
  Document resolved;
  return ResolvePlainScalar(text, resolved.GetMutableRoot()) && resolved.GetRoot().IsString();
}

// Returns `json` with escapes for the characters that JSON allows but YAML forbids or treats as line breaks.
std::string EscapeUnprintable(std::string_view json) {
  constexpr std::pair<std::string_view, std::string_view> kReplacements[] = {
      {"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}, {"\uFEFF", "\\ufeff"},
      {"\uFFFE", "\\ufffe"}, {"\uFFFF", "\\uffff"},
  };
  std::string escaped;
  while (!json.empty()) {
    const auto* match =
        std::ranges::find_if(kReplacements, [&](auto& pair) { return json.starts_with(pair.first); });
    const bool is_printable = match == std::end(kReplacements);
    escaped += is_printable ? json.substr(0, 1) : match->second;
    json.remove_prefix(is_printable ? 1 : match->first.size());
  }
  return EscapeControlCharacters(escaped);
}

// Appends the children of `container` to `out` at `indent`. The caller has indented the first line.
void AppendBlock(std::string& out, Value container, size_t indent) {
  size_t pending_indent = 0;
  for (const Value child : container.GetChildren()) {
    out.append(std::exchange(pending_indent, indent), ' ');
    const std::string key = container.IsObject() ? FormatYamlString(child.GetKey()) : "";
    if (key.size() > kMaxSimpleKeyLength) {
      out.append("? ").append(key).append("\n").append(indent, ' ') += ':';
    } else {
      out += container.IsObject() ? key + ':' : "-";
    }
    if (IsYamlLeaf(child)) {
      out.append(" ").append(FormatYamlLeaf(child)) += '\n';
      continue;
    }
    const size_t child_indent = indent + (container.IsObject() && child.IsArray() ? 0 : 2);
    out += container.IsObject() ? '\n' + std::string(child_indent, ' ') : " ";
    AppendBlock(out, child, child_indent);
  }
}

}  // namespace

std::string FormatYamlString(std::string_view text) {
  if (IsPlainScalarSafe(text)) return std::string(text);
  // Single quotes avoid backslashes in embedded JSON.
  const auto needs_no_escape = [](char c) { return c >= ' ' && c <= '~' && c != '\''; };
  if (text.contains('"') && std::ranges::all_of(text, needs_no_escape)) return "'" + std::string(text) + "'";
  return EscapeUnprintable(QuoteString(text));
}

std::string FormatYamlLeaf(Value leaf) {
  return leaf.IsString() ? FormatYamlString(leaf.AsString()) : leaf.ToJson();
}

std::string ToYaml(Value value) {
  if (IsYamlLeaf(value)) return FormatYamlLeaf(value) + '\n';
  std::string out;
  AppendBlock(out, value, 0);
  return out;
}

}  // namespace usher
