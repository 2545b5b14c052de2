#include <gmock/gmock.h>

#include "model/apimachinery/manifests.h"

namespace usher::test {
namespace {

using testing::ElementsAre;

std::vector<size_t> FindLines(std::string_view text, std::string_view path) {
  std::vector<size_t> lines;
  for (const LocatedDocument& object : ValueOrThrow(ParseManifestsWithLines(text)))
    lines.push_back(object.lines.FindLine(FieldPath(path)));
  return lines;
}

TEST(ManifestLines, FindsLineOfDeepestExistingField) {
  const std::string pod =
      "# one\r\n---\r\nkind: Pod\r\napiVersion: v1\r\nm: &m\r\n  a.b/c: '{\"x\": 1}'\r\nl:\r\n- 1\r\n- k: "
      "1\r\n  <<: *m\r\n";
  EXPECT_THAT(FindLines(pod, ""), ElementsAre(3));
  EXPECT_THAT(FindLines(pod, "m[a.b/c].x"), ElementsAre(6));
  EXPECT_THAT(FindLines(pod, "l[1].absent"), ElementsAre(9));
  EXPECT_THAT(FindLines(pod, "l[1][a.b/c]"), ElementsAre(10));
  EXPECT_THAT(FindLines("kind: PodList\napiVersion: v1\nitems:\n- a: 1\n- b: 1\n  a: 1\n", "a"),
              ElementsAre(4, 6));
}

TEST(ManifestLines, CountsLinesAcrossJsonStream) {
  const std::string object = "{\n\t\"kind\": \"Pod\", \"apiVersion\": \"v1\",\n\t\"a\": \"}\\\"\"\n}\n";
  EXPECT_THAT(FindLines("\n" + object + object, "a"), ElementsAre(4, 8));
}

TEST(ParseManifests, PreservesJsonStringsThatYamlWouldAlter) {
  for (const auto& [escaped, expected] :
       {std::pair{"\\ud83d\\ude00", "\U0001F600"}, {"a \xC2\x85 b", "a \xC2\x85 b"}}) {
    const auto objects = ValueOrThrow(
        ParseManifests(std::string(R"({"kind": "Pod", "apiVersion": "v1", "a": ")") + escaped + "\"}"));
    EXPECT_EQ(objects.at(0).GetRoot()["a"].AsString(), expected);
  }
}

TEST(ParseManifests, RejectsWhatKubectlRejects) {
  EXPECT_THAT(ParseManifests("%YAML 1.1\n---\nkind: Pod\n").error(),
              testing::StartsWith("line 1: kubectl does not read %YAML"));
  EXPECT_THAT(ParseManifests("\n--- {kind: Pod}\n").error(),
              testing::StartsWith("line 2: kubectl allows only a comment"));
  EXPECT_TRUE(ParseManifests("--- # one\n--- \n---\nkind: Pod\napiVersion: v1\n---").has_value());
}

TEST(ParseManifests, HintsAtCopyPasteErrors) {
  for (const auto& [text, expected] : {std::pair{"a:\n\tb: 1\n", "not tabs"},
                                       {"```yaml\na: 1\n```\n", "Markdown fence"},
                                       {"a:\u00A01\nb: 2\n", "no-break space"},
                                       {"a: 1\n{{- if .Values.b }}\nb: 2\n", "render it first"}}) {
    EXPECT_THAT(ParseManifests(text).error(), testing::HasSubstr(expected));
  }
}

}  // namespace
}  // namespace usher::test
