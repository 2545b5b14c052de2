#include <fmt/core.h>
#include <gmock/gmock.h>

#include "model/katalyst/resources.h"
#include "tests/support/admission.h"
#include "tests/support/paths.h"

namespace usher::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

json MakeTarget(const std::string& name, const std::string& selector) {
  return {{"apiVersion", "config.katalyst.kubewharf.io/v1alpha1"},
          {"kind", "AuthConfiguration"},
          {"metadata", {{"name", name}, {"namespace", "team"}}},
          {"spec", {{"nodeLabelSelector", selector}}}};
}

TEST(KatalystTargets, ReportsRealOverlapWhenAssumedOverlapsExceedLimit) {
  std::vector<json> peers = {MakeTarget("z-last", "site=a")};
  for (int i = 0; i < 50; ++i)
    peers.push_back(MakeTarget(fmt::format("peer-{}", i), fmt::format("rack={}", i)));
  const TestRequest request{.object = MakeTarget("new", "!rack")};
  EXPECT_EQ(LocalAdmission({}, peers).Admit(request).denials.size(), 11);
  EXPECT_THAT(LocalAdmission({"--rule=kcc.target-overlap-assumed=warn"}, peers).Admit(request).denials,
              testing::ElementsAre(HasSubstr("team/z-last")));
}

TEST(KatalystFlags, NameAcceptedValuesWhenInvalid) {
  const std::pair<std::string, std::string> cases[] = {
      {"--katalyst-workloads=deployments.v1.apps", "must be Kind.version.group"},
      {"--katalyst-workloads=Deployment.apps", "must be Kind.version.group"},
      {"--katalyst-workloads=Fleet.example.com", "must be Kind.version.group"},
      {"--katalyst-workloads=Fleet.v1.a/b/c", "must be Kind.version.group"},
      {"--katalyst-config-groups=*", "must be the API group of a CRD"},
      {"--katalyst-config-groups=apps", "must be the API group of a CRD"},
  };
  for (const auto& test_case : cases) {
    EXPECT_THAT([&] { ParseSettingsFlags({test_case.first}); },
                testing::ThrowsMessage<std::invalid_argument>(HasSubstr(test_case.second)))
        << test_case.first;
  }
}

TEST(KatalystFlags, DeriveWorkloadPluralUnlessExplicit) {
  EXPECT_EQ(katalyst::ParseWorkloadKind("Gateway.v1.example.com").plural, "gateways");
  const ApiResource resource = katalyst::ParseWorkloadKind("Index.v1.example.com/indices");
  EXPECT_EQ(resource.plural, "indices");
  EXPECT_EQ(resource.group, "example.com");
}

TEST(KatalystExamples, AreAdmittedTogetherWithoutWarnings) {
  const std::vector<json> examples = ReadManifests(GetSourcePath("examples/katalyst"));
  ASSERT_THAT(examples, testing::Not(IsEmpty()));
  const LocalAdmission admission({}, examples);
  for (const json& example : examples) {
    const TestResponse response = admission.Admit({.object = example});
    EXPECT_THAT(response.denials, IsEmpty()) << example["metadata"];
    EXPECT_THAT(response.warnings, IsEmpty()) << example["metadata"];
  }
}

}  // namespace
}  // namespace usher::test
