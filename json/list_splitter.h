#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "json/document.h"
#include "json/json_scanner.h"

namespace usher {

// Parses a streamed LIST response and buffers one item at a time. A page of 500 pods is several megabytes of
// JSON, and several times larger when parsed.
class ListSplitter {
 public:
  explicit ListSplitter(std::function<void(Value item)> on_item) : on_item_(std::move(on_item)) {}

  // Calls `on_item` for each item that `chunk` completes. Throws if an item is not valid JSON.
  void ParseChunk(std::string_view chunk);
  // Returns the list with null in place of each item. Throws if the JSON is invalid or truncated.
  Document ParseEnvelope() const { return ValueOrThrow(Document::Parse(envelope_)); }

 private:
  std::function<void(Value)> on_item_;
  std::string envelope_;
  std::string item_;
  size_t depth_ = 0;
  bool in_array_ = false;  // The container at depth 2 is an array, which can only be `items`.
  bool in_item_ = false;
  JsonScanner scanner_;
};

}  // namespace usher
