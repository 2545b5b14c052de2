#include "json/json_patch.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/json.h"

namespace usher::test {
namespace {

int GenerateBelow(size_t bound) {
  return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(bound)));
}

// Returns one of a few keys, so that they collide. Most are edge cases of JSON pointers or JSON strings.
std::string GenerateKey() {
  return *rc::gen::element<std::string>("a", "b", "", "0", "-", "x/y", "~1", "q\"\n", "é");
}

json GenerateJson(int depth) {
  const int kind = GenerateBelow(depth == 0 ? 5 : 9);
  if (kind < 5)
    return json::array({nullptr, true, GenerateBelow(3), GenerateBelow(3) + 0.5, GenerateKey()})[kind];
  json container = kind < 7 ? json::object() : json::array();
  for (int remaining = GenerateBelow(5); remaining > 0; --remaining) {
    (kind < 7 ? container[GenerateKey()] : container.emplace_back()) = GenerateJson(depth - 1);
  }
  return container;
}

// Applies the same random edit to a descendant of `value` and to the reference implementation `model`.
void ApplyRandomEdit(MutableValue value, json& model) {
  std::vector<MutableValue> children;
  for (const MutableValue child : value.GetChildren()) children.push_back(child);
  const json new_value = GenerateJson(2);
  const Document literal = ToDocument(new_value);
  const int action = GenerateBelow(children.empty() ? 1 : 8);
  const size_t index = children.empty() ? 0 : GenerateBelow(children.size());
  if (action == 0 && value.IsObject()) {
    const std::string key = GenerateKey();
    value.SetMember(key, literal.GetRoot());
    model[key] = new_value;
  } else if (action == 0) {
    value.AppendItem(literal.GetRoot());
    model.push_back(new_value);
  } else if (action == 1 && value.IsObject()) {
    model.erase(std::string(children[index].GetKey()));
    value.RemoveMember(children[index].GetKey());
  } else if (action == 1) {
    model.erase(index);
    children.erase(children.begin() + static_cast<ptrdiff_t>(index));
    value.ReplaceChildren(children);
  } else if (action == 2 && value.IsArray()) {
    std::swap(model[0], model[index]);
    std::swap(children[0], children[index]);
    value.ReplaceChildren(children);
  } else {
    json& child = value.IsObject() ? model[std::string(children[index].GetKey())] : model[index];
    if (action > 3 && child.is_structured()) return ApplyRandomEdit(children[index], child);
    children[index].Assign(literal.GetRoot());
    child = new_value;
  }
}

json ApplyBuiltPatch(const json& original, Value edited) {
  const std::string patch = BuildJsonPatch(edited);
  return patch.empty() ? original : original.patch(json::parse(patch));
}

RC_GTEST_PROP(JsonPatch, TransformsOriginalIntoEditedDocument, ()) {
  const json original = {{"a", GenerateJson(3)}, {"b", GenerateJson(3)}};
  json model = original;
  Document document = ToDocument(original);
  for (int edits = GenerateBelow(12); edits > 0; --edits) ApplyRandomEdit(document.GetMutableRoot(), model);
  RC_ASSERT(ApplyBuiltPatch(original, document.GetRoot()).dump() == model.dump());
  RC_ASSERT(ToJson(document.GetRoot()).dump() == model.dump());
}

RC_GTEST_PROP(JsonPatch, IsEmptyWhenEqualValueIsAssigned, ()) {
  const json original = {{"a", GenerateJson(3)}};
  Document document = ToDocument(original);
  document.GetMutableRoot().SetMember("a", ToDocument(original).GetRoot()["a"]);
  RC_ASSERT(BuildJsonPatch(document.GetRoot()).empty());
}

RC_GTEST_PROP(JsonPatch, PreservesArbitraryKeysAndStrings, ()) {
  std::string text;
  for (int remaining = GenerateBelow(300); remaining > 0; --remaining) {
    text += GenerateBelow(8) != 0
                ? "x"
                : *rc::gen::element<std::string>("\"", "\\", "\x1f", "\x01", " ", "é", "\x7f", "~", "/");
  }
  Document document = ToDocument(json::object());
  document.GetMutableRoot().SetMember(text, text);
  RC_ASSERT(ApplyBuiltPatch(json::object(), document.GetRoot()).dump() ==
            json::object({{text, text}}).dump());
}

TEST(JsonPatch, OmitsUnchangedAndRestoredMembers) {
  Document document = ValueOrThrow(Document::Parse(R"({"kept":1e20,"labels":{"a/b":"1","c":"2","d":"3"}})"));
  const MutableValue labels = document.GetMutableRoot()["labels"];
  labels.RemoveMember("a/b");
  labels.SetMember("c", "other");
  labels.SetMember("c", "2");
  EXPECT_EQ(BuildJsonPatch(document.GetRoot()), R"([{"op":"remove","path":"/labels/a~1b"}])");
}

TEST(JsonPatch, ReplacesFullyRewrittenObjectInOneOperation) {
  Document document = ValueOrThrow(Document::Parse(R"({"requests":{"cpu":"1"},"kept":1})"));
  document.GetMutableRoot()["requests"].RemoveMember("cpu");
  document.GetMutableRoot()["requests"].SetMember("batch", "1k");
  EXPECT_EQ(BuildJsonPatch(document.GetRoot()),
            R"([{"op":"replace","path":"/requests","value":{"batch":"1k"}}])");
}

TEST(ListEdits, ReportsAuthorOfEachEdit) {
  Document document = ValueOrThrow(Document::Parse(R"({"old":1})"));
  const MutableValue root = document.GetMutableRoot();
  Document::SetAuthor(root, {"profiles", "nightly"});
  root.SetMember("new", 2);
  Document::SetAuthor(root, {"translation", ""});
  root.RemoveMember("old");
  std::vector<std::string> lines;
  for (const Edit& edit : ListEdits(root)) {
    lines.push_back(edit.pointer + " " + std::string(edit.author.plugin) + " " +
                    std::string(edit.author.source));
  }
  EXPECT_THAT(lines, testing::UnorderedElementsAre("/new profiles nightly", "/old translation "));
}

TEST(JsonPatch, ContainsOnlyForkEditsAfterSourceIsDestroyed) {
  std::optional<Document> source =
      ValueOrThrow(Document::Parse(R"({"pod":{"read":[1,2],"unread":{"a":"b"}}})"));
  source->GetMutableRoot()["pod"]["read"].AppendItem("three");
  Document fork = Document::Fork(source->GetRoot()["pod"]);
  EXPECT_EQ(BuildJsonPatch(fork.GetRoot()), "");
  fork.GetMutableRoot()["read"].AppendItem(4);
  EXPECT_EQ(source->GetRoot()["pod"]["read"].size(), 3);

  source.reset();
  fork.GetMutableRoot()["unread"].SetMember("c", "d");
  EXPECT_EQ(fork.GetRoot().ToJson(), R"({"read":[1,2,"three",4],"unread":{"a":"b","c":"d"}})");
  EXPECT_EQ(BuildJsonPatch(fork.GetRoot()),
            R"([{"op":"add","path":"/read/3","value":4},{"op":"add","path":"/unread/c","value":"d"}])");
}

}  // namespace
}  // namespace usher::test
