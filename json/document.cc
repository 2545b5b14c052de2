#include "json/document.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include <fmt/core.h>
#include <simdjson.h>

#include "base/text.h"
#include "json/json_scanner.h"

namespace usher {
namespace {

namespace dom = simdjson::dom;
using json_internal::Node;
using json_internal::Storage;

// A parser's buffers are several times its largest input, so a parser is reused only for small inputs.
constexpr size_t kMaxCachedParserBytes = size_t{128} * 1024;
constexpr size_t kUnicodeEscapeSize = 6;
// Fits the nodes that the rules materialize for a small pod.
constexpr size_t kForkBlockBytes = size_t{16} * 1024;

// Charges `memory` for the maximum that simdjson writes to parse `json`: a padded copy, the strings, and an
// index and a tape word per byte outside strings. Pages that simdjson only reserves are not charged.
void ChargeParserMemory(std::string_view json, AccountedResource& memory) {
  constexpr size_t kCostPerUnquotedByte = sizeof(uint32_t) + sizeof(uint64_t);
  if (!MemoryAccount::IsActive()) return;
  // Counting is slower than parsing, so a small input is charged for the worst case.
  if (json.size() <= kMaxCachedParserBytes) return memory.Charge(json.size() * (kCostPerUnquotedByte + 1));
  memory.Charge(json.size() * 2);
  size_t count = 0;
  JsonScanner scanner;
  for (size_t i = 0; (i = scanner.FindNextUnquoted(json, i)) < json.size(); ++i)
    count += json[i] == ' ' || json[i] == '\n' || json[i] == '\r' || json[i] == '\t' ? 0 : 1;
  memory.Charge(count * kCostPerUnquotedByte);
}

inline void InitializeNode(Node& node, dom::element element) {
  switch (element.type()) {
    case dom::element_type::STRING: {
      const std::string_view text = element.get_string().value_unsafe();
      node.type = JsonType::kString;
      node.text = {text.data(), text.size()};
      break;
    }
    case dom::element_type::OBJECT:
    case dom::element_type::ARRAY:
      node.type = element.is_object() ? JsonType::kObject : JsonType::kArray;
      node.lazy = true;
      node.tape = std::bit_cast<Node::TapePosition>(element);
      break;
    case dom::element_type::INT64:
      node.type = JsonType::kInteger;
      node.integer = element.get_int64().value_unsafe();
      break;
    case dom::element_type::BOOL:
      node.type = JsonType::kBool;
      node.boolean = element.get_bool().value_unsafe();
      break;
    case dom::element_type::NULL_VALUE:
      node.type = JsonType::kNull;
      break;
    default:
      node.type = JsonType::kFloat;
      node.real = element.get_double().value_unsafe();
  }
}

template <class Container>
void MaterializeChildren(Node& parent, const Container container) {
  // The child count on the tape saturates at this value.
  constexpr size_t kMaxTapeCount = 0xFFFFFF;
  size_t count = container.size();
  if (count == kMaxTapeCount) count = std::distance(container.begin(), container.end());
  Node* const first = count == 0 ? nullptr : static_cast<Node*>(parent.storage->AllocateNodes(count));
  uint32_t index = 0;
  for (const auto entry : container) {
    Node& child = *new (first + index) Node{
        .next = first + index + 1, .original_index = index, .parent = &parent, .storage = parent.storage};
    if constexpr (std::is_same_v<Container, dom::object>) {
      child.key = entry.key;
      InitializeNode(child, entry.value);
    } else {
      InitializeNode(child, entry);
    }
    ++index;
  }
  parent.lazy = false;
  parent.children = {first, count == 0 ? nullptr : first + count - 1};
  if (count != 0) parent.children.last->next = nullptr;
}

void CopyWithoutEdits(const Node& source, Storage& storage, Node& copy) {
  copy = source;
  copy.storage = &storage;
  copy.key = storage.CopyString(source.key);
  copy.inserted = copy.dirty = false;
  copy.parent = copy.next = copy.removed_children = nullptr;
  copy.author = nullptr;
  if (source.type == JsonType::kString)
    copy.text.data = storage.CopyString({source.text.data, source.text.size}).data();
  if (source.type < JsonType::kArray || source.lazy) return;
  copy.children = {};
  uint32_t index = 0;
  for (const Node* original = source.children.first; original != nullptr; original = original->next) {
    Node& child = *storage.CreateNode();
    CopyWithoutEdits(*original, storage, child);
    child.original_index = index++;
    LinkChild(copy, child);
  }
}

simdjson::error_code ParseToTape(std::string_view json, dom::document& tape) {
  if (json.empty()) return simdjson::EMPTY;
  thread_local dom::parser cached_parser;
  dom::parser temporary_parser;
  dom::parser& parser = json.size() > kMaxCachedParserBytes ? temporary_parser : cached_parser;
  if (parser.max_depth() != Document::kMaxDepth) {
    if (const auto error = parser.allocate(json.size(), Document::kMaxDepth)) return error;
  }
  return parser.parse_into_document(tape, json.data(), json.size()).error();
}

// Returns whether `text` starts with a \uXXXX escape of one of the 1,024 code units from `range_start`.
bool StartsWithSurrogate(std::string_view text, unsigned range_start) {
  if (text.size() < kUnicodeEscapeSize || !text.starts_with("\\u")) return false;
  unsigned code_unit = 0;
  std::from_chars(text.begin() + 2, text.begin() + kUnicodeEscapeSize, code_unit, 16);
  return code_unit >= range_start && code_unit < range_start + 0x400;
}

// Appends the escape at the start of `text` to `out`, or U+FFFD for a lone surrogate. Returns its length.
size_t CopyEscape(std::string_view text, std::string& out) {
  const bool is_high = StartsWithSurrogate(text, 0xD800);
  const bool is_pair = is_high && StartsWithSurrogate(text.substr(kUnicodeEscapeSize), 0xDC00);
  if (!is_pair && (is_high || StartsWithSurrogate(text, 0xDC00))) {
    out += "\\ufffd";
    return kUnicodeEscapeSize;
  }
  const std::string_view escape = text.substr(0, is_pair ? 2 * kUnicodeEscapeSize : 2);
  out += escape;
  return escape.size();
}

// Returns `json` with the tokens that Go accepts and simdjson rejects replaced by the values that Go decodes:
// lone surrogates, and integers beyond 64 bits (Go prints 1e20 as one). Syntax errors are preserved.
std::string RepairJsonForGoCompatibility(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  for (bool in_string = false; !json.empty();) {
    const char c = json.front();
    if (in_string && c == '\\') {
      json.remove_prefix(CopyEscape(json, out));
      continue;
    }
    const bool is_number = !in_string && (IsDigit(c) || c == '-');
    const std::string_view token = json.substr(0, is_number ? json.find_first_not_of("0123456789+-.eE") : 1);
    out += token;
    if (is_number && token.find_first_of(".eE") == std::string_view::npos && !ParseInt64(token)) out += ".0";
    if (c == '"') in_string = !in_string;
    json.remove_prefix(token.size());
  }
  return out;
}

std::string DescribeParseError(simdjson::error_code error) {
  using enum simdjson::error_code;
  if (error == MEMALLOC) throw std::bad_alloc();
  if (error == EMPTY) return "the input is empty";
  if (error == DEPTH_ERROR) return fmt::format("the input nests deeper than {} levels", Document::kMaxDepth);
  if (error == NUMBER_ERROR) return "a number is malformed or out of range";
  if (error == UTF8_ERROR) return "the input is not UTF-8";
  if (error == STRING_ERROR || error == UNESCAPED_CHARS || error == UNCLOSED_STRING)
    return "a string is unterminated, or contains an invalid escape or a control character";
  return "a quote, comma, colon or bracket is missing or unexpected";
}

}  // namespace

void json_internal::Materialize(Node& node) {
  const auto element = std::bit_cast<dom::element>(node.tape);
  if (node.type == JsonType::kObject) return MaterializeChildren(node, element.get_object().value_unsafe());
  MaterializeChildren(node, element.get_array().value_unsafe());
}

Document::Document(const Literal& root) : storage_(std::make_unique<Storage>(512)) {
  GetMutableRoot().Assign(root);
}

Result<Document> Document::Parse(std::string_view json) {
  auto storage = std::make_unique<Storage>(std::clamp<size_t>(json.size() * 4, 1024, size_t{32} * 1024));
  ChargeParserMemory(json, storage->memory);
  auto tape = std::make_shared<dom::document>();
  simdjson::error_code error = ParseToTape(json, *tape);
  if (error == simdjson::NUMBER_ERROR || error == simdjson::STRING_ERROR) {
    storage->memory.Charge(json.size());
    error = ParseToTape(RepairJsonForGoCompatibility(json), *tape);
  }
  if (error != simdjson::SUCCESS) return Error{"not valid JSON: " + DescribeParseError(error)};
  InitializeNode(*storage->root, tape->root());
  storage->tape = std::move(tape);
  return Document(std::move(storage));
}

Document Document::Fork(Value source) {
  if (!source.Exists()) return Document();
  auto storage = std::make_unique<Storage>(kForkBlockBytes);
  // A Literal has no storage.
  if (const Storage* origin = source.GetNode()->storage) storage->tape = origin->tape;
  CopyWithoutEdits(*source.GetNode(), *storage, *storage->root);
  storage->root->key = {};
  return Document(std::move(storage));
}

void Document::SetAuthor(MutableValue value, EditAuthor author) {
  Storage& storage = *value.GetNode()->storage;
  storage.author = new (storage.arena.allocate(sizeof(EditAuthor), alignof(EditAuthor)))
      EditAuthor{author.plugin, storage.CopyString(author.source)};
}

}  // namespace usher
