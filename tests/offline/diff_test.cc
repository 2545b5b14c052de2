#include "offline/diff.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "json/yaml.h"
#include "json/yaml_writer.h"

namespace usher::test {
namespace {

using testing::ElementsAre;

Document ParseSingleDocument(std::string_view yaml) { return std::move(ValueOrThrow(ParseYaml(yaml)).at(0)); }

std::string GenerateAmbiguousString() {
  const std::vector<std::string> fragments = {
      "a", "1", "0x",   "e3",       "yes",    "null",   "~",          ":",   " ",
      "#", "-", "'",    "\"",       "\\",     "\n",     "\t",         "<<",  ".inf",
      "/", "é", "\x7F", "\xC2\x85", "\u2028", "\uFEFF", "\U0001F600", "---", std::string(600, 'k')};
  std::string text;
  for (int count = *rc::gen::inRange(0, 4); count > 0; --count) text += *rc::gen::elementOf(fragments);
  return text;
}

void AssignRandomValue(MutableValue value, int depth) {
  const int type_index = *rc::gen::resize(100, rc::gen::inRange(0, depth == 0 ? 3 : 6));
  if (type_index == 0) return value.Assign(*rc::gen::arbitrary<int64_t>());
  if (type_index < 3) return value.Assign(GenerateAmbiguousString());
  value.Assign(type_index == 3 ? Literal::MakeArray() : Literal::MakeObject());
  for (int count = *rc::gen::inRange(0, 4); count > 0; --count) {
    AssignRandomValue(
        type_index == 3 ? value.AppendItem(true) : value.SetMember(GenerateAmbiguousString(), true),
        depth - 1);
  }
}

TEST(YamlWriter, RoundTripsThroughParser) {
  EXPECT_TRUE(rc::check([] {
    Document written;
    AssignRandomValue(written.GetMutableRoot(), 3);
    RC_LOG() << ToYaml(written.GetRoot());
    RC_ASSERT(ParseSingleDocument(ToYaml(written.GetRoot())).GetRoot().ToJson() ==
              written.GetRoot().ToJson());
  }));
}

TEST(ComputeDiff, MatchesArrayItemsByNameOrValue) {
  const Document before = ParseSingleDocument("{c: [{name: a, v: 1}, {name: b}], t: [x, z], same: [1]}");
  const Document after =
      ParseSingleDocument("{c: [{name: new, e: [{k: 1}]}, {name: a, v: 2}], t: [z, x], same: [1]}");
  std::vector<std::string> lines;
  for (const DiffLine& line : ComputeDiff(before.GetRoot(), after.GetRoot()))
    lines.push_back(static_cast<char>(line.kind) + line.text);
  EXPECT_THAT(lines, ElementsAre(" c:", "-- name: b", "+- name: new", "+  e:", "+  - k: 1", " - name: a",
                                 "-  v: 1", "+  v: 2", " t:", "-- x", "+- x"));
}

}  // namespace
}  // namespace usher::test
