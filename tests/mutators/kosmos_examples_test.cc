// Tests examples/kosmos and its walkthrough in docs/podscales.md.
#include <gmock/gmock.h>

#include "base/files.h"
#include "tests/support/admission.h"
#include "tests/support/paths.h"

namespace usher::test {
namespace {

using testing::IsEmpty;

TEST(KosmosExamples, AreAdmittedWithoutWarnings) {
  const std::vector<json> examples = ReadManifests(GetSourcePath("examples/kosmos"));
  ASSERT_THAT(examples, testing::Not(IsEmpty()));
  const LocalAdmission admission({}, examples);
  for (const json& example : examples) {
    const TestResponse response = admission.Admit({.object = example});
    EXPECT_THAT(response.denials, IsEmpty());
    EXPECT_THAT(response.warnings, IsEmpty());
  }
}

TEST(KosmosExamples, MatchDocumentedSharesWhenContended) {
  std::vector<json> state = ReadManifests(GetSourcePath("examples/kosmos"));
  const std::span<json> scales = std::span(state).last(3);
  scales[0]["spec"]["desired"]["cpu"] = 4;
  const LocalAdmission admission({}, state);
  std::vector<std::string> actual_cpus;
  for (const json& scale : scales)
    actual_cpus.push_back(admission.Admit({.object = scale}).object["status"]["actual"]["cpu"]);
  EXPECT_THAT(actual_cpus, testing::ElementsAre("1500m", "1", "500m"));
  EXPECT_THAT(ReadFile(GetSourcePath("docs/podscales.md")),
              testing::HasSubstr(admission.Admit({.object = scales[0]}).warnings.at(0)));
}

}  // namespace
}  // namespace usher::test
