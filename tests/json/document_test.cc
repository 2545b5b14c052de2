#include "json/document.h"

#include <gmock/gmock.h>

#include "json/json_writer.h"

namespace usher {
namespace {

using testing::HasSubstr;

std::string MakeNestedArrays(size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

TEST(Document, ParsesLargeIntegersAndLoneSurrogates) {
  const Document document =
      ValueOrThrow(Document::Parse(R"({"big":100000000000000000000,"half":"\ud83d","n":7})"));
  EXPECT_EQ(document.GetRoot()["big"].AsNumber(), 1e20);
  EXPECT_EQ(document.GetRoot()["half"].AsString(), "\uFFFD");
  EXPECT_EQ(document.GetRoot()["n"].AsInteger(), 7);
}

TEST(Document, PreservesOtherTokensWhenRepairingInput) {
  const Document document = ValueOrThrow(Document::Parse(
      R"(["\ude00\ud83d\ude00","\\ud83d\"100000000000000000000",-7,1.5,-10000000000000000000])"));
  EXPECT_EQ(document.GetRoot().ToJson(),
            "[\"\uFFFD\U0001F600\","
            R"("\\ud83d\"100000000000000000000",-7,1.5,-1e+19])");
}

TEST(Value, ComparesByContentIgnoringMemberOrder) {
  const auto is_equal = [](const char* a, const char* b) {
    return ValueOrThrow(Document::Parse(a)).GetRoot() == ValueOrThrow(Document::Parse(b)).GetRoot();
  };
  EXPECT_TRUE(is_equal(R"({"a":[1,null,true],"b":"c"})", R"({"b":"c","a":[1.0,null,true]})"));
  for (const auto& [a, b] : {std::pair{"true", "false"},
                             {"9007199254740992", "9007199254740993"},
                             {"1.5", "2.5"},
                             {"null", "false"},
                             {"[1,2]", "[2,1]"},
                             {"{}", "[]"},
                             {R"("a")", R"("b")"}}) {
    EXPECT_FALSE(is_equal(a, b)) << a << ' ' << b;
  }
}

TEST(Document, ChargesMaterializedNodesAndCreditsThemWhenDestroyed) {
  std::string list = "[0";
  for (int i = 0; i < 20'000; ++i) list += ",0";
  list += ']';
  const MemoryAccount account(size_t{1} << 20);
  for (int i = 0; i < 10; ++i) EXPECT_TRUE(Document::Parse(list).has_value());
  EXPECT_FALSE(account.IsExceeded());
  EXPECT_THROW(Document::Parse(list)->GetRoot().size(), MemoryAccount::LimitExceededError);
  EXPECT_TRUE(account.IsExceeded());
}

TEST(QuoteString, EscapesAtEveryOffsetForEveryLength) {
  for (size_t size = 1; size < 300; size += size < 40 ? 1 : 29) {
    for (size_t offset = 0; offset < size; ++offset) {
      for (const auto& [raw, escaped] :
           {std::pair{"\"", R"(\")"}, {"\\", R"(\\)"}, {"\x1f", R"(\u001f)"}, {"é", "é"}}) {
        const std::string plain(size, 'a');
        ASSERT_EQ(QuoteString(std::string(plain).replace(offset, 1, raw)),
                  '"' + std::string(plain).replace(offset, 1, escaped) + '"');
      }
    }
  }
}

TEST(Document, DistinguishesKeysThatDifferInOneByte) {
  for (size_t size = 1; size < 20; ++size) {
    Document document(Literal::MakeObject());
    document.GetMutableRoot().AddMember(std::string(size, 'a'), 1);
    EXPECT_TRUE(document.GetRoot()[std::string(size, 'a')]);
    for (size_t offset = 0; offset < size; ++offset)
      EXPECT_FALSE(document.GetRoot()[std::string(size, 'a').replace(offset, 1, "b")])
          << size << ' ' << offset;
  }
}

TEST(Document, DistinguishesAbsentFromNull) {
  const Document document = ValueOrThrow(Document::Parse(R"({"text":"a","null_member":null})"));
  EXPECT_FALSE(document.GetRoot()["text"]["deeper"]["still"].Exists());
  EXPECT_TRUE(document.GetRoot()["null_member"].Exists());
  EXPECT_FALSE(document.GetRoot()["null_member"]);
}

TEST(Document, ReportsParseErrorWithoutQuotingInput) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "the input is empty"},
      {R"({"password": "hunter2)", "a string is unterminated"},
      {R"({"password" "hunter2"})", "missing or unexpected"},
      {"[\"hunter2\xff\"]", "not UTF-8"},
      {"[1e999]", "out of range"},
      {MakeNestedArrays(Document::kMaxDepth + 1), "nests deeper"},
  };
  for (const auto& [text, expected_error] : cases) {
    const Result<Document> document = Document::Parse(text);
    ASSERT_FALSE(document.has_value()) << expected_error;
    EXPECT_THAT(document.error(),
                testing::AllOf(HasSubstr(expected_error), testing::Not(HasSubstr("hunter2"))));
  }
}

TEST(Document, CopiesAndSerializesAtGoMaxDepth) {
  const std::string text = MakeNestedArrays(10'000);
  EXPECT_EQ(Document(ValueOrThrow(Document::Parse(text)).GetRoot()).GetRoot().ToJson(), text);
}

TEST(Document, StaysValidAfterParserIsReused) {
  const Document first = ValueOrThrow(Document::Parse(R"({"a":{"b":"first"}})"));
  const Document second = ValueOrThrow(Document::Parse(R"({"a":{"b":"other"}})"));
  EXPECT_EQ(first.GetRoot()["a"]["b"].AsString(), "first");
  EXPECT_EQ(second.GetRoot()["a"]["b"].AsString(), "other");
}

}  // namespace
}  // namespace usher
