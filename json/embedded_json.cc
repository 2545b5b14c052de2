#include "json/embedded_json.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "base/go_scalars.h"
#include "base/text.h"

namespace usher {
namespace {

// Validates the JSON grammar. simdjson reports no offsets, so this runs on input that it has rejected.
class SyntaxValidator {
 public:
  struct Overflow {
    size_t number_index;  // Among all numbers of the input.
    size_t offset;
    size_t size;
  };

  explicit SyntaxValidator(std::string_view json) : json_(json) {}

  // Returns the numbers that overflow a double, or the first syntax error.
  Result<std::vector<Overflow>> Validate() && {
    std::string_view expected = ReadValue();
    while (expected.empty() && !closing_brackets_.empty()) expected = ReadNextChild();
    if (expected.empty() && SkipWhitespace() != json_.size()) expected = "the end of the input";
    if (expected.empty()) return std::move(overflows_);
    const std::string_view prefix = json_.substr(0, offset_);
    const auto is_first_byte = [](char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; };
    return Error{fmt::format(
        "not valid JSON: line {}, column {}: expected {}", std::ranges::count(prefix, '\n') + 1,
        std::ranges::count_if(prefix.substr(prefix.rfind('\n') + 1), is_first_byte) + 1, expected)};
  }

 private:
  size_t SkipWhitespace() {
    return offset_ = std::min(json_.find_first_not_of(" \t\r\n", offset_), json_.size());
  }

  // Consumes one character if it is among `characters`.
  bool ConsumeOneOf(std::string_view characters) {
    if (offset_ == json_.size() || !characters.contains(json_[offset_])) return false;
    ++offset_;
    return true;
  }

  bool ConsumeToken(std::string_view token) {
    if (!json_.substr(SkipWhitespace()).starts_with(token)) return false;
    offset_ += token.size();
    return true;
  }

  bool ConsumeDigits() {
    const size_t start = offset_;
    while (offset_ < json_.size() && IsDigit(json_[offset_])) ++offset_;
    return offset_ != start;
  }

  // Each Read function returns "" on success, and otherwise describes the token expected at `offset_`.

  // Reads a scalar or an opening bracket.
  std::string_view ReadValue() {
    is_first_child_ = ConsumeToken("{") || ConsumeToken("[");
    if (is_first_child_) {
      closing_brackets_ += json_[offset_ - 1] == '{' ? '}' : ']';
      return "";
    }
    if (ConsumeToken("true") || ConsumeToken("false") || ConsumeToken("null")) return "";
    return ConsumeToken("\"") ? ReadString() : ReadNumber();
  }

  // Reads the next child of the innermost open container, or its closing bracket.
  std::string_view ReadNextChild() {
    const bool is_object = closing_brackets_.back() == '}';
    if (ConsumeToken(is_object ? "}" : "]")) {
      closing_brackets_.pop_back();
      is_first_child_ = false;
      return "";
    }
    if (!is_first_child_ && !ConsumeToken(",")) return is_object ? "a comma or }" : "a comma or ]";
    if (!is_object) return ReadValue();
    if (!ConsumeToken("\"")) return "a key in double quotes";
    if (const std::string_view expected = ReadString(); !expected.empty()) return expected;
    return ConsumeToken(":") ? ReadValue() : "a colon";
  }

  // Reads from after the opening quote.
  std::string_view ReadString() {
    while (!ConsumeOneOf("\"")) {
      if (offset_ == json_.size() || static_cast<unsigned char>(json_[offset_]) < 0x20)
        return "a closing quote; control characters in a string must be escaped";
      if (json_[offset_++] != '\\' || ConsumeOneOf(R"("\/bfnrt)")) continue;
      if (!ConsumeOneOf("u")) return R"(one of "\/bfnrtu after a backslash)";
      for (int i = 0; i < 4; ++i) {
        if (!ConsumeOneOf("0123456789abcdefABCDEF")) return "a hexadecimal digit";
      }
    }
    return "";
  }

  std::string_view ReadNumber() {
    const size_t start = offset_;
    const bool is_negative = ConsumeOneOf("-");
    if (!ConsumeOneOf("0") && !ConsumeDigits()) return is_negative ? "a digit" : "a value";
    if (ConsumeOneOf(".") && !ConsumeDigits()) return "a digit";
    if (ConsumeOneOf("eE")) {
      ConsumeOneOf("+-");
      if (!ConsumeDigits()) return "a digit";
    }
    const size_t size = offset_ - start;
    if (!ParseFloat(json_.substr(start, size))) overflows_.push_back({number_count_, start, size});
    ++number_count_;
    return "";
  }

  std::string_view json_;
  size_t offset_ = 0;
  size_t number_count_ = 0;
  bool is_first_child_ = false;
  std::string closing_brackets_;
  std::vector<Overflow> overflows_;
};

// Multiplies by infinity the numbers under `value` that `overflows` lists, and removes them from `overflows`.
void RestoreOverflows(MutableValue value, size_t& number_index,
                      std::span<const SyntaxValidator::Overflow>& overflows) {
  if (overflows.empty()) return;
  for (const MutableValue child : value.GetChildren()) RestoreOverflows(child, number_index, overflows);
  const std::optional<double> number = value.AsNumber();
  if (!number || number_index++ != overflows.front().number_index) return;
  value.Assign(*number * std::numeric_limits<double>::infinity());
  overflows = overflows.subspan(1);
}

}  // namespace

Result<Document> ParseEmbeddedJson(std::string_view json) {
  Result<Document> document = Document::Parse(json);
  if (document || json.empty()) return document;
  const auto overflows = SyntaxValidator(json).Validate();
  if (!overflows) return Error{overflows.error()};
  if (overflows->empty()) return document;
  // simdjson parses 1 or -1 in place of each overflowing number.
  std::string finite_json(json);
  for (const auto& [number_index, offset, size] : *overflows) {
    finite_json.replace(offset, size, size, ' ');
    finite_json.replace(offset, 2, json[offset] == '-' ? "-1" : " 1");
  }
  document = Document::Parse(finite_json);
  size_t number_index = 0;
  std::span<const SyntaxValidator::Overflow> remaining = *overflows;
  if (document) RestoreOverflows(document->GetMutableRoot(), number_index, remaining);
  return document;
}

std::string SerializeEmbeddedJson(Value value, std::string_view source) {
  std::string json = value.ToJson();
  if (!json.contains("1e999")) return json;
  const auto written = ValueOrThrow(SyntaxValidator(json).Validate());
  const auto originals = ValueOrThrow(SyntaxValidator(source).Validate());
  std::string result;
  size_t offset = 0;
  for (const auto& [overflow, original] : std::views::zip(written, originals)) {
    result.append(json, offset, overflow.offset - offset)
        .append(source.substr(original.offset, original.size));
    offset = overflow.offset + overflow.size;
  }
  return result.append(json, offset);
}

}  // namespace usher
