#include "json/json_writer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "json/value.h"

namespace usher {
namespace {

// Maps each byte to the character after the backslash in its escape, or to 0 if it needs no escape.
constexpr std::array<char, 256> kEscapes = [] {
  std::array<char, 256> escapes{};
  for (size_t control = 0; control < 0x20; ++control) escapes[control] = 'u';
  escapes['"'] = '"';
  escapes['\\'] = '\\';
  escapes['\n'] = 'n';
  escapes['\r'] = 'r';
  escapes['\t'] = 't';
  return escapes;
}();

// Returns a word with the top bit set for each byte at `text` that needs an escape, and possibly later bytes.
template <class Word>
Word ComputeEscapeMask(const char* text) {
  constexpr auto kOnes = static_cast<Word>(0x0101010101010101);
  Word word = 0;
  std::memcpy(&word, text, sizeof word);
  // Subtraction sets the top bit of a byte that is below 0x20, or that the XOR has set to zero.
  const Word borrowed =
      (word - (kOnes * 0x20)) | ((word ^ (kOnes * '"')) - kOnes) | ((word ^ (kOnes * '\\')) - kOnes);
  return borrowed & ~word & (kOnes * 0x80);
}

// Copies `text`, at least one Word long, to `out`; the last Word may overlap. Returns false at an escape.
template <class Word>
bool CopyIfNoEscapes(std::string_view text, char* out) {
  const size_t last_offset = text.size() - sizeof(Word);
  for (size_t offset = 0;; offset = std::min(offset + sizeof(Word), last_offset)) {
    if (ComputeEscapeMask<Word>(&text[offset]) != 0) return false;
    std::memcpy(out + offset, &text[offset], sizeof(Word));
    if (offset == last_offset) return true;
  }
}

// Writes `text` escaped to `out`, which needs 6 bytes per input byte. Returns the end of the output.
char* WriteEscaped(std::string_view text, char* out) {
  if (text.size() >= sizeof(uint64_t)
          ? CopyIfNoEscapes<uint64_t>(text, out)
          : text.size() >= sizeof(uint32_t) && CopyIfNoEscapes<uint32_t>(text, out)) {
    return out + text.size();
  }
  for (const char c : text) {
    const char escape = kEscapes[static_cast<unsigned char>(c)];
    if (escape == 0) [[likely]] {
      *out++ = c;
      continue;
    }
    *out++ = '\\';
    *out++ = escape;
    if (escape == 'u') out = fmt::format_to(out, "{:04x}", static_cast<unsigned char>(c));
  }
  return out;
}

// Appends a number, a boolean or null. Its temporaries stay out of the recursion, which is 10,000 levels deep
// at most.
void AppendLiteral(Value value, std::string& out) {
  if (const std::optional<int64_t> integer = value.AsInteger()) {
    out += std::to_string(*integer);
  } else if (const std::optional<double> real = value.AsNumber(); real && std::isinf(*real)) {
    out += *real < 0 ? "-1e999" : "1e999";  // Only ParseEmbeddedJson creates an infinity.
  } else if (real) {
    fmt::format_to(std::back_inserter(out), "{}", *real);
  } else if (const std::optional<bool> boolean = value.AsBool()) {
    out += *boolean ? "true" : "false";
  } else {
    out += "null";
  }
}

void AppendContainer(Value container, std::string& out) {
  const bool is_object = container.IsObject();
  out += is_object ? '{' : '[';
  for (bool is_first = true; const Value child : container.GetChildren()) {
    if (!std::exchange(is_first, false)) out += ',';
    if (is_object) {
      AppendQuoted(out, child.GetKey());
      out += ':';
    }
    child.AppendJson(out);
  }
  out += is_object ? '}' : ']';
}

}  // namespace

// Uses a stack buffer, because a patch is mostly short strings and each std::string append is a call.
void AppendQuoted(std::string& out, std::string_view text) {
  constexpr size_t kChunkSize = 128;
  char buffer[(kChunkSize * 6) + 2];
  char* end = buffer;
  *end++ = '"';
  for (; text.size() > kChunkSize; text.remove_prefix(kChunkSize), end = buffer)
    out.append(buffer, WriteEscaped(text.substr(0, kChunkSize), end) - buffer);
  end = WriteEscaped(text, end);
  *end++ = '"';
  out.append(buffer, end - buffer);
}

std::string QuoteString(std::string_view text) {
  std::string quoted;
  AppendQuoted(quoted, text);
  return quoted;
}

void Value::AppendJson(std::string& out) const {
  if (IsString()) return AppendQuoted(out, AsString());
  if (IsArray() || IsObject()) return AppendContainer(*this, out);
  AppendLiteral(*this, out);
}

std::string Value::ToJson() const {
  std::string json;
  AppendJson(json);
  return json;
}

}  // namespace usher
