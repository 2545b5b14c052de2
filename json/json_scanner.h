#pragma once

#include <string_view>

namespace usher {

// Iterates over the JSON bytes outside strings, plus each opening quote. Input may be chunked or malformed.
class JsonScanner {
 public:
  // Returns the offset of the first such byte from `offset`, or chunk.size(). Resume at the result plus 1.
  size_t FindNextUnquoted(std::string_view chunk, size_t offset) {
    if (in_string_) offset = SkipString(chunk, offset);
    if (offset < chunk.size()) in_string_ = chunk[offset] == '"';
    return offset;
  }

 private:
  size_t SkipString(std::string_view chunk, size_t offset) {
    // This loop processes most of the input, and a local variable stays in a register.
    bool escaped = escaped_;
    while (offset < chunk.size()) {
      const char c = chunk[offset++];
      if (c == '"' && !escaped) {
        in_string_ = false;
        break;
      }
      escaped = c == '\\' && !escaped;
    }
    escaped_ = escaped;
    return offset;
  }

  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace usher
