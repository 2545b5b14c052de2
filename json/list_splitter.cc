#include "json/list_splitter.h"

namespace usher {

void ListSplitter::ParseChunk(std::string_view chunk) {
  constexpr size_t kItemDepth = 3;
  size_t buffered_size = 0;
  const auto buffer_until = [&](size_t end) {
    (in_item_ ? item_ : envelope_).append(chunk.substr(buffered_size, end - buffered_size));
    buffered_size = end;
  };
  for (size_t offset = 0; (offset = scanner_.FindNextUnquoted(chunk, offset)) < chunk.size();) {
    const char c = chunk[offset++];
    if (c == '{' || c == '[') {
      if (++depth_ == kItemDepth - 1) in_array_ = c == '[';
      if (depth_ != kItemDepth || !in_array_) continue;
      buffer_until(offset - 1);
      in_item_ = true;
    } else if ((c == '}' || c == ']') && depth_-- == kItemDepth && in_item_) {
      buffer_until(offset);
      in_item_ = false;
      on_item_(ValueOrThrow(Document::Parse(item_)).GetRoot());
      item_.clear();
      envelope_ += "null";
    }
  }
  buffer_until(chunk.size());
}

}  // namespace usher
