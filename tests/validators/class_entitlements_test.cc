#include <gmock/gmock.h>

#include "tests/support/admission.h"

namespace usher::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(EntitlementSettings, RejectsInvalidValueAndNamesItsPath) {
  const struct {
    std::string setting, expected_error;
  } cases[] = {
      {"{qosClasses: [BE]}", "must be a list"},
      {"[{qosClasses: [BE]}]", "[0]: needs a namespaceSelector"},
      {"[{namespaceSelector: null}]", "[0]: needs a namespaceSelector"},
      {"[{namespaceSelector: {tier: gold}}]", "[0].namespaceSelector.tier: unknown field"},
      {"[{namespaceSelector: {matchLabels: {gold: yes}}}]", "matchLabels[gold]: Invalid value: true"},
      {"[{namespaceSelector: {matchLabels: {'a b': c}}}]", R"(key "a b" must be)"},
      {"[{namespaceSelector: {matchExpressions: [{key: a, operator: In}]}}]", "needs values"},
      {"[{namespaceSelector: {}, qosClass: [BE]}]", R"(did you mean "qosClasses")"},
      {"[{namespaceSelector: {}, qosClasses: [lsr]}]", R"(did you mean "LSR")"},
      {"[{namespaceSelector: {}, priorityClasses: [high]}]", R"(must be one of "koord-prod")"},
      {"[{namespaceSelector: {}, elasticQuotas: [team-*]}]", "elasticQuotas[0]: Invalid value: \"team-*\""},
      {"[{namespaceSelector: {}, priorityClassNames: [null]}]", "must have no empty item"},
      {"[null]", "must have no empty item"},
  };
  for (const auto& test_case : cases) {
    EXPECT_THAT([&] { ParseSettingsFlags({"--class-entitlements=" + test_case.setting}); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(test_case.expected_error)))
        << test_case.setting;
  }
}

TEST(EntitlementSettings, RequiresPluginToBeEnabledOrExplicitlyDisabled) {
  const std::string setting = "--class-entitlements=[{namespaceSelector: {}}]";
  EXPECT_THAT([&] { LocalAdmission({setting}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("plugin is off")));
  const json pod =
      ApplyTestDefaults(ParseYamlAsJson("metadata: {labels: {koordinator.sh/qosClass: SYSTEM}}"));
  EXPECT_THAT(LocalAdmission({setting, "--plugins=-class-entitlements,*"}).Admit({.object = pod}).denials,
              testing::IsEmpty());
}

}  // namespace
}  // namespace usher::test
