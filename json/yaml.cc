#include "json/yaml.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>
#include <stdexcept>
#include <unordered_map>

#include <fmt/core.h>
#include <yaml.h>

#include "base/text.h"
#include "json/json_writer.h"

namespace usher {
namespace {

// The maximum number of values that aliases may add to one document.
constexpr size_t kMaxYamlAliasValues = 400'000;

struct YamlError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string_view ToStringView(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

// Returns a hint for a common editing error at the zero-based `line`, which libyaml would not name, or "".
std::string_view SuggestSyntaxFix(std::string_view text, size_t line) {
  const std::vector<std::string_view> lines = SplitString(text, '\n');
  // libyaml detects a missing colon only on the next line.
  for (size_t i = line == 0 ? 0 : line - 1; i <= line && i < lines.size(); ++i) {
    const std::string_view indent = lines[i].substr(0, lines[i].find_first_not_of(" \t"));
    if (indent.contains('\t')) return "; indent with spaces, not tabs";
    if (lines[i].starts_with("```")) return "; remove the Markdown fence";
    if (lines[i].contains("\u00A0")) return "; this line or the previous one contains a no-break space";
    if (lines[i].contains("{{")) return "; if this is a template, render it first";
  }
  return "";
}

// Owns a libyaml parser and its current event. Throws YamlError on a syntax error.
class YamlEventReader {
 public:
  YamlEventReader(std::string_view text, size_t first_line) : text_(text), first_line_(first_line) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    const char* bytes = text.empty() ? "" : text.data();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(bytes), text.size());
  }
  YamlEventReader(const YamlEventReader&) = delete;
  YamlEventReader& operator=(const YamlEventReader&) = delete;
  ~YamlEventReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  yaml_event_type_t ReadEvent() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    const std::string_view problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR)
      throw YamlError(fmt::format("byte {}: {}; save the file as UTF-8", parser_.problem_offset, problem));
    throw YamlError(fmt::format("line {}: {}{}", parser_.problem_mark.line + first_line_, problem,
                                SuggestSyntaxFix(text_, parser_.problem_mark.line)));
  }

  const yaml_event_t& GetEvent() const { return event_; }
  size_t GetLine() const { return event_.start_mark.line + first_line_; }

  [[noreturn]] void ThrowError(std::string_view problem) const {
    throw YamlError(fmt::format("line {}: {}", GetLine(), problem));
  }

 private:
  std::string_view text_;
  size_t first_line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

// Builds one document. Each Read function starts at a node's first event and returns at its last event.
class DocumentBuilder {
 public:
  explicit DocumentBuilder(YamlEventReader& reader, bool is_strict = false)
      : reader_(reader), is_strict_(is_strict) {}

  // Reads the current node into `out`, and its line numbers into `lines` unless that is null.
  void ReadNode(MutableValue out, size_t depth, SourceLines* lines = nullptr) {
    if (depth > kMaxYamlDepth)
      reader_.ThrowError(fmt::format("YAML nests deeper than {} levels", kMaxYamlDepth));
    const yaml_event_t& event = reader_.GetEvent();
    std::string anchor;
    if (event.type == YAML_ALIAS_EVENT) {
      ReadAlias(out, depth);
    } else if (event.type == YAML_SCALAR_EVENT) {
      anchor = ToStringView(event.data.scalar.anchor);
      ReadScalar(out);
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
      anchor = ToStringView(event.data.sequence_start.anchor);
      out.Assign(Literal::MakeArray());
      for (size_t index = 0; reader_.ReadEvent() != YAML_SEQUENCE_END_EVENT; ++index)
        ReadNode(out.AppendItem(Literal::MakeNull()), depth + 1, RecordLine(lines, std::to_string(index)));
    } else {
      anchor = ToStringView(event.data.mapping_start.anchor);
      ReadMapping(out, depth, lines);
    }
    // Stores a copy, because a duplicate key may overwrite `out`.
    if (!anchor.empty()) anchors_.insert_or_assign(std::move(anchor), Document(out));
  }

 private:
  // Records the current line for the child `key` of `parent`. Returns the child; null if `parent` is null.
  SourceLines* RecordLine(SourceLines* parent, std::string_view key) const {
    if (parent == nullptr) return nullptr;
    return &(parent->children[std::string(key)] = {.line = reader_.GetLine()});
  }

  void ReadAlias(MutableValue out, size_t depth) {
    const auto found = anchors_.find(ToStringView(reader_.GetEvent().data.alias.anchor));
    // The message omits the alias name, which may be a password that starts with "*".
    if (found == anchors_.end()) reader_.ThrowError("undefined anchor; quote the value if it is a string");
    ChargeAliasExpansion(found->second.GetRoot(), depth);
    out.Assign(found->second.GetRoot());
  }

  // Counts `value` and its descendants against the alias limits. A long string counts as several nodes.
  void ChargeAliasExpansion(Value value, size_t depth) {
    expanded_count_ += 1 + ((value.GetKey().size() + value.AsString().size()) / sizeof(json_internal::Node));
    if (expanded_count_ > kMaxYamlAliasValues || depth > kMaxYamlDepth) {
      reader_.ThrowError(
          fmt::format("aliases expand past {} values or {} levels", kMaxYamlAliasValues, kMaxYamlDepth));
    }
    for (const Value child : value.GetChildren()) ChargeAliasExpansion(child, depth + 1);
  }

  std::string_view GetScalarText() const {
    const auto& scalar = reader_.GetEvent().data.scalar;
    return {reinterpret_cast<const char*>(scalar.value), scalar.length};
  }

  void ReadScalar(MutableValue out) {
    const auto& scalar = reader_.GetEvent().data.scalar;
    const std::string_view tag = ToStringView(scalar.tag);
    constexpr std::array kResolvedTags = {YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG, YAML_NULL_TAG};
    const bool is_plain = tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (!is_plain && !std::ranges::contains(kResolvedTags, tag)) return out.Assign(GetScalarText());
    if (const Status status = ResolvePlainScalar(GetScalarText(), out); !status)
      reader_.ThrowError(status.error());
  }

  void ReadMapping(MutableValue out, size_t depth, SourceLines* lines) {
    out.Assign(Literal::MakeObject());
    std::unordered_map<std::string_view, MutableValue> members;
    const auto find_or_add = [&](std::string_view key) {
      if (const auto found = members.find(key); found != members.end()) {
        if (is_strict_) reader_.ThrowError(fmt::format("key {} is given twice", QuoteString(key)));
        return found->second;
      }
      const MutableValue added = out.AddMember(key, Literal::MakeNull());
      return members[added.GetKey()] = added;
    };
    while (reader_.ReadEvent() != YAML_MAPPING_END_EVENT) {
      const yaml_event_t& event = reader_.GetEvent();
      const bool is_plain =
          event.type == YAML_SCALAR_EVENT && event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      if (!is_plain || GetScalarText() != "<<") {
        const MutableValue member = find_or_add(ReadKey(depth));
        SourceLines* member_lines = RecordLine(lines, member.GetKey());
        reader_.ReadEvent();
        ReadNode(member, depth + 1, member_lines);
        continue;
      }
      reader_.ReadEvent();
      Document merged;
      ReadNode(merged.GetMutableRoot(), depth + 1);
      for (const Value map : GetMapsToMerge(merged.GetRoot())) {
        for (const Value member : map.GetMembers()) {
          find_or_add(member.GetKey()).Assign(member);
          RecordLine(lines, member.GetKey());
        }
      }
    }
  }

  // Returns the maps of the `<<` value `merged` in reverse order, so that the first one takes precedence.
  std::vector<Value> GetMapsToMerge(Value merged) const {
    auto maps = merged.IsArray() ? std::ranges::to<std::vector>(merged.GetItems()) : std::vector{merged};
    if (!std::ranges::all_of(maps, &Value::IsObject)) reader_.ThrowError("<< takes a map or a list of maps");
    std::ranges::reverse(maps);
    return maps;
  }

  std::string ReadKey(size_t depth) {
    Document key;
    ReadNode(key.GetMutableRoot(), depth + 1);
    const Value value = key.GetRoot();
    if (!value || value.IsArray() || value.IsObject())
      reader_.ThrowError("a key must be a string, a number or a boolean");
    return value.IsString() ? std::string(value.AsString()) : value.ToJson();
  }

  YamlEventReader& reader_;
  bool is_strict_;  // Duplicate keys are errors.
  StringMap<Document> anchors_;
  size_t expanded_count_ = 0;
};

// Advances from a document start event to the first node. If `for_kubectl` is true, throws for the syntax
// that kubectl rejects because it splits a file at each `---` before parsing.
void BeginDocument(YamlEventReader& reader, bool for_kubectl) {
  const auto start = reader.GetEvent().data.document_start;
  const size_t marker_line = reader.GetEvent().end_mark.line;
  if (for_kubectl && (start.version_directive || start.tag_directives.start != start.tag_directives.end))
    reader.ThrowError("kubectl does not read %YAML or %TAG directives; remove the line");
  reader.ReadEvent();
  const yaml_event_t& first = reader.GetEvent();
  const bool is_empty = first.start_mark.index == first.end_mark.index && first.type == YAML_SCALAR_EVENT;
  if (for_kubectl && start.implicit == 0 && !is_empty && first.start_mark.line == marker_line)
    reader.ThrowError("kubectl allows only a comment after ---; start the document on the next line");
}

Result<std::vector<LocatedDocument>> ParseYamlStream(std::string_view text, size_t first_line,
                                                     bool for_kubectl) {
  try {
    std::vector<LocatedDocument> documents;
    YamlEventReader reader(text, first_line);
    reader.ReadEvent();
    while (reader.ReadEvent() == YAML_DOCUMENT_START_EVENT) {
      BeginDocument(reader, for_kubectl);
      LocatedDocument located{Document(), {.line = reader.GetLine()}};
      SourceLines* lines = for_kubectl ? &located.lines : nullptr;
      DocumentBuilder(reader).ReadNode(located.document.GetMutableRoot(), 0, lines);
      if (located.document.GetRoot()) documents.push_back(std::move(located));
      reader.ReadEvent();
    }
    return documents;
  } catch (const YamlError& error) {
    return Error{error.what()};
  }
}

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> keywords) {
  return std::ranges::contains(keywords, text);
}

// Parses the unsigned integer `text`, whose prefix (0x, 0b, 0o or 0) selects the base.
std::optional<uint64_t> ParseYamlInteger(std::string_view text) {
  int base = 10;
  if (text.size() > 1 && text[0] == '0') {
    const size_t prefix_index = std::string_view("xXbBoO").find(text[1]);
    base = 8;
    if (prefix_index < 4) base = prefix_index < 2 ? 16 : 2;
    if (prefix_index != std::string_view::npos) text.remove_prefix(2);
  }
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<double> ParseYamlFloat(std::string_view text) {
  if (std::optional<uint64_t> integer = ParseYamlInteger(text)) return static_cast<double>(*integer);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

// Assigns `text` to `out` and returns true if `text` is a YAML 1.1 number.
bool AssignNumber(std::string_view text, MutableValue out) {
  if (text.starts_with('_')) return false;
  std::string normalized(text);
  std::erase(normalized, '_');
  std::string_view digits = normalized;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.empty() || (!IsDigit(digits[0]) && digits[0] != '.')) return false;
  constexpr uint64_t kSignBit = uint64_t{1} << 63;
  if (const auto integer = ParseYamlInteger(digits); integer && *integer < kSignBit + (negative ? 1 : 0)) {
    out.Assign(static_cast<int64_t>(negative ? 0 - *integer : *integer));
    return true;
  }
  const std::optional<double> magnitude = ParseYamlFloat(digits);
  if (!magnitude) return false;
  const double real = negative ? -*magnitude : *magnitude;
  const bool is_integer = std::trunc(real) == real && *magnitude < static_cast<double>(kSignBit);
  out.Assign(is_integer ? Literal(static_cast<int64_t>(real)) : Literal(real));
  return true;
}

}  // namespace

size_t SourceLines::FindLine(const FieldPath& path) const {
  const SourceLines* node = this;
  for (std::string_view remaining = path.ToString(); !remaining.empty();) {
    const bool is_subscript = remaining.starts_with('[');
    if (is_subscript || remaining.starts_with('.')) remaining.remove_prefix(1);
    const size_t end = std::min(remaining.find_first_of(is_subscript ? "]" : ".["), remaining.size());
    const auto child = node->children.find(remaining.substr(0, end));
    if (child == node->children.end()) break;
    node = &child->second;
    remaining.remove_prefix(std::min(end + (is_subscript ? 1 : 0), remaining.size()));
  }
  return node->line;
}

Result<std::vector<Document>> ParseYaml(std::string_view text) {
  return ParseYamlStream(text, 1, /*for_kubectl=*/false).transform(DropSourceLines);
}

Result<std::vector<LocatedDocument>> ParseYamlWithLines(std::string_view text, size_t first_line) {
  return ParseYamlStream(text, first_line, /*for_kubectl=*/true);
}

std::vector<Document> DropSourceLines(std::vector<LocatedDocument> documents) {
  return {std::from_range,
          documents | std::views::transform(&LocatedDocument::document) | std::views::as_rvalue};
}

Result<FirstYamlDocument> ParseStrictYaml(std::string_view text) {
  FirstYamlDocument first;
  YamlEventReader reader(text, 1);
  try {
    reader.ReadEvent();
    if (reader.ReadEvent() != YAML_DOCUMENT_START_EVENT) return first;
    reader.ReadEvent();
    DocumentBuilder(reader, /*is_strict=*/true).ReadNode(first.document.GetMutableRoot(), 0);
    reader.ReadEvent();
  } catch (const YamlError& error) {
    return Error{error.what()};
  }
  try {
    while (!first.has_trailing_content && reader.ReadEvent() == YAML_DOCUMENT_START_EVENT) {
      first.has_trailing_content =
          reader.ReadEvent() != YAML_SCALAR_EVENT || reader.GetEvent().data.scalar.length != 0;
      reader.ReadEvent();
    }
  } catch (const YamlError&) {
    first.has_trailing_content = true;
  }
  return first;
}

Status ResolvePlainScalar(std::string_view text, MutableValue out) {
  const std::string_view magnitude = text.starts_with('+') || text.starts_with('-') ? text.substr(1) : text;
  if (IsOneOf(magnitude, {".inf", ".Inf", ".INF"}) || IsOneOf(text, {".nan", ".NaN", ".NAN"}))
    return Error{std::string(text) + " cannot be represented in JSON; quote it if it is a string"};
  if (IsOneOf(text, {"", "~", "null", "Null", "NULL"})) {
    out.Assign(Literal::MakeNull());
  } else if (IsOneOf(text, {"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"})) {
    out.Assign(true);
  } else if (IsOneOf(text, {"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"})) {
    out.Assign(false);
  } else if (!AssignNumber(text, out)) {
    out.Assign(text);
  }
  return {};
}

}  // namespace usher
