#include <gmock/gmock.h>

#include "tests/support/admission.h"
#include "tests/support/paths.h"

namespace usher::test {
namespace {

TEST(KoordinatorExamples, AreAdmittedWithoutWarnings) {
  for (const char* directory : {"examples/koordinator-config", "examples/pod-annotations"}) {
    const std::vector<json> objects = ReadManifests(GetSourcePath(directory));
    ASSERT_THAT(objects, testing::Not(testing::IsEmpty())) << directory;
    for (const json& object : objects) {
      const TestResponse response = LocalAdmission().Admit({.object = object});
      EXPECT_THAT(response.denials, testing::IsEmpty()) << object["metadata"]["name"];
      EXPECT_THAT(response.warnings, testing::IsEmpty()) << object["metadata"]["name"];
    }
  }
}

}  // namespace
}  // namespace usher::test
