#include "json/list_splitter.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/integer_generators.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

std::string GenerateTextWithDelimiters() {
  return *rc::gen::container<std::string>(rc::gen::elementOf(std::string("\"\\{}[],a")));
}

RC_GTEST_PROP(ListSplitter, ReturnsSameItemsForAnyChunkSize, ()) {
  json items = json::array();
  for (int64_t count = GenerateInRange(0, 4); count > 0; --count) {
    items.push_back(
        {{GenerateTextWithDelimiters(), GenerateTextWithDelimiters()}, {"items", {{{"depth", {1, 2}}}}}});
  }
  const json metadata = {{"continue", GenerateTextWithDelimiters()}, {"shard", {{"ranges", {1}}}}};
  const std::string text =
      json({{"apiVersion", GenerateTextWithDelimiters()}, {"items", items}, {"metadata", metadata}})
          .dump(static_cast<int>(GenerateInRange(0, 1)) - 1);
  json actual_items = json::array();
  ListSplitter splitter([&](Value item) { actual_items.push_back(ToJson(item)); });
  const auto chunk_size = static_cast<size_t>(GenerateInRange(1, 40));
  for (size_t start = 0; start < text.size(); start += chunk_size)
    splitter.ParseChunk(std::string_view(text).substr(start, chunk_size));
  RC_ASSERT(actual_items.dump() == items.dump());
  RC_ASSERT(ToJson(splitter.ParseEnvelope().GetRoot()["metadata"]).dump() == metadata.dump());
}

TEST(ListSplitter, ThrowsWhenListIsMalformedOrTruncated) {
  for (const char* text :
       {"", R"({"items":[{"a":1},{"a")", R"({"items":[{"a":}]})", R"({"items":[]}]]{[{})", "<html>"}) {
    ListSplitter splitter([](Value) {});
    EXPECT_THROW((splitter.ParseChunk(text), splitter.ParseEnvelope()), std::runtime_error) << text;
  }
}

}  // namespace
}  // namespace usher::test
