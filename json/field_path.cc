#include "json/field_path.h"

#include "base/text.h"

namespace usher {

FieldPath FieldPath::WithSegment(std::string_view prefix, std::string_view segment,
                                 std::string_view suffix) const {
  // Fits any label key. Longer segments are truncated, because the path of every descendant copies them.
  constexpr size_t kMaxSegmentLength = 320;
  FieldPath child = *this;
  child.text_.append(prefix).append(TruncateText(segment, kMaxSegmentLength)).append(suffix);
  return child;
}

std::string FieldPath::ToStringWithoutIndices() const {
  std::string text;
  for (size_t i = 0; i < text_.size(); ++i) {
    text += text_[i];
    if (text_[i] != '[') continue;
    const size_t end = text_.find_first_not_of("0123456789", i + 1);
    if (end != std::string::npos && text_[end] == ']') i = end - 1;
  }
  return text;
}

}  // namespace usher
