// Fuzzes the JSON parser with its Go compatibility repairs, the JSON writer and ListSplitter.

#include "json/document.h"
#include "json/list_splitter.h"
#include "tests/fuzz/reference.h"

namespace usher::fuzz {
namespace {

// Returns the serialized items and envelope of `list`, or nullopt if ListSplitter rejects it.
std::optional<std::string> SplitListInChunks(size_t chunk_size, std::string_view list) {
  std::string items;
  ListSplitter splitter([&items](Value item) { item.AppendJson(items); });
  try {
    for (size_t offset = 0; offset < list.size(); offset += chunk_size)
      splitter.ParseChunk(list.substr(offset, chunk_size));
    return items + splitter.ParseEnvelope().GetRoot().ToJson();
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace

void FuzzInput(std::string_view input) {
  CheckInvariant(SplitListInChunks(1, input) == SplitListInChunks(input.size(), input),
                 "the result is independent of the chunk size");
  const Result<Document> document = Document::Parse(input);
  if (!document) return;
  const std::string serialized = document->GetRoot().ToJson();
  CheckInvariant(nlohmann::json::accept(serialized), "the output is valid JSON");
  CheckInvariant(Document::Parse(serialized).has_value(), "the output can be parsed again");
}

}  // namespace usher::fuzz
