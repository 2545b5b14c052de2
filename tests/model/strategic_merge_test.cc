#include "model/apimachinery/strategic_merge.h"

#include <gmock/gmock.h>

#include "json/yaml.h"

namespace usher {
namespace {

Document ParseSingleYaml(std::string_view text) { return std::move(ValueOrThrow(ParseYaml(text)).at(0)); }

TEST(ApplyStrategicMergePatch, AppliesDirectives) {
  const struct {
    const char *name, *pod, *patch, *expected;
  } cases[] = {
      {"new item first", "spec: {volumes: [{name: a}]}", "spec: {volumes: [{name: b}]}",
       "spec: {volumes: [{name: b}, {name: a}]}"},
      {"delete item", "spec: {volumes: [{name: a}, {name: b}]}",
       "spec: {volumes: [{name: a, $patch: delete}]}", "spec: {volumes: [{name: b}]}"},
      {"replace map", "spec: {a: 1}", "spec: {$patch: replace, b: 2}", "spec: {b: 2}"},
      {"retain keys", "spec: {a: 1, b: 2}", "spec: {$retainKeys: [b, c], c: 3}", "spec: {b: 2, c: 3}"},
      {"delete from set", "metadata: {finalizers: [a, b]}",
       "metadata: {$deleteFromPrimitiveList/finalizers: [a]}", "metadata: {finalizers: [b]}"},
      {"set order", "metadata: {finalizers: [a, b]}", "metadata: {$setElementOrder/finalizers: [b, a]}",
       "metadata: {finalizers: [b, a]}"},
  };
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.name);
    Document pod = ParseSingleYaml(test_case.pod);
    ValueOrThrow(ApplyStrategicMergePatch(pod.GetMutableRoot(), ParseSingleYaml(test_case.patch).GetRoot(),
                                          GetPodMergeSchema()));
    EXPECT_EQ(pod.GetRoot().ToJson(), ParseSingleYaml(test_case.expected).GetRoot().ToJson());
  }
}

TEST(ValidatePatchTypes, ReportsEachMistypedField) {
  static constexpr Rule kRule{"patch", Severity::kDeny, ""};
  const Document patch = ParseSingleYaml(R"(
      metadata: {labels: {a: 1, b: null, $patch: 1}, finalizers: [a, 1], annotations: []}
      spec: {priority: "1", unknown: 1, volumes: {}, containers: [null, {resources: {limits: {cpu: x, memory: 1}}}]})");
  Findings findings;
  ValidatePatchTypes(patch.GetRoot(), GetPodMergeSchema(), kRule, {}, findings);
  std::vector<std::string> errors;
  for (const Finding& finding : findings.GetAll())
    errors.push_back(finding.path.ToString() + " " + finding.message);
  EXPECT_THAT(errors, testing::ElementsAre(
                          "metadata.labels[a] must be a string", "metadata.finalizers[1] must be a string",
                          "metadata.annotations must be an object", "spec.priority must be an integer",
                          "spec.volumes must be a list", "spec.containers[0] must be an object",
                          "spec.containers[1].resources.limits[cpu] must be a quantity"));
}

}  // namespace
}  // namespace usher
