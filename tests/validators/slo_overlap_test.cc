#include <map>
#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/admission.h"

namespace usher::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

using NodeLabels = std::map<std::string, std::string>;

TestResponse AdmitSelectors(const std::vector<json>& selectors, const std::vector<json>& nodes = {}) {
  json entries = json::array();
  for (const json& selector : selectors) entries.push_back({{"nodeSelector", selector}});
  json config_map = ParseYamlAsJson(
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: slo-controller-config, namespace: "
      "koordinator-system}}");
  config_map["data"]["colocation-config"] = json{{"nodeConfigs", entries}}.dump();
  return LocalAdmission({}, nodes).Admit({.object = config_map});
}

// Generated label values have four digits, so that their numeric and lexical orders agree.
constexpr size_t kFirstValue = 1000;

json MakeExpression(const std::string& key, const std::string& op, size_t value_count) {
  json values = json::array();
  for (size_t i = 0; i < value_count; ++i) values.push_back(std::to_string(kFirstValue + i));
  return {{"key", key}, {"operator", op}, {"values", values}};
}

json GenerateSelector() {
  json expressions = json::array();
  for (int remaining = *rc::gen::inRange(1, 4); remaining > 0; --remaining) {
    const auto op = *rc::gen::element<std::string>("In", "In", "NotIn", "Exists", "DoesNotExist");
    json expression = MakeExpression(*rc::gen::element<std::string>("a", "b", "c"), op, 0);
    for (int values = op.ends_with("In") ? *rc::gen::inRange(1, 4) : 0; values > 0; --values) {
      expression["values"].push_back(std::to_string(*rc::gen::inRange(0, 5)));
    }
    expressions.push_back(expression);
  }
  return {{"matchExpressions", expressions}};
}

bool MatchesLabels(const json& selector, const NodeLabels& labels) {
  return std::ranges::all_of(selector["matchExpressions"], [&](const json& expression) {
    const auto label = labels.find(expression["key"]);
    const json& values = expression["values"];
    const bool found =
        label != labels.end() && (values.empty() || std::ranges::contains(values, json(label->second)));
    return found == (expression["operator"] == "In" || expression["operator"] == "Exists");
  });
}

// Koordinator's algorithm: derives as many label sets as the product of the value counts, and matches each
// against every pair of selectors.
size_t CountOverlapsByBruteForce(const std::vector<json>& selectors) {
  std::set<std::pair<size_t, size_t>> pairs;
  for (const json& source : selectors) {
    size_t product = 1;
    for (const json& expression : source["matchExpressions"])
      product *= std::max<size_t>(1, expression["values"].size());
    for (size_t index = 0; index < product; ++index) {
      NodeLabels labels;
      for (const json& expression : source["matchExpressions"]) {
        const json& values = expression["values"];
        if (!values.empty()) labels[expression["key"]] = values[index % values.size()];
      }
      for (size_t b = 0; b < selectors.size(); ++b) {
        for (size_t a = 0; a < b; ++a) {
          if (MatchesLabels(selectors[a], labels) && MatchesLabels(selectors[b], labels)) pairs.emplace(a, b);
        }
      }
    }
  }
  return pairs.size();
}

RC_GTEST_PROP(SloOverlap, FindsSamePairsAsReferenceAlgorithm, ()) {
  std::vector<json> selectors(*rc::gen::inRange(2, 5));
  for (json& selector : selectors) selector = GenerateSelector();
  RC_ASSERT(AdmitSelectors(selectors).denials.size() == CountOverlapsByBruteForce(selectors));
}

// Admits two selectors that both match only label set `index` of the 61 * 71 = 4331 sets derived from the
// first. The one label set of the second selector has the key c, and so matches neither selector.
TestResponse AdmitOverlapAtLabelSet(size_t index) {
  const json first = {{"matchExpressions",
                       {MakeExpression("a", "In", 61), MakeExpression("b", "In", 71),
                        MakeExpression("c", "DoesNotExist", 0)}}};
  const json labels = {{"a", std::to_string(kFirstValue + (index % 61))},
                       {"b", std::to_string(kFirstValue + (index % 71))}};
  const json second = {{"matchLabels", labels},
                       {"matchExpressions", json::array({MakeExpression("c", "NotIn", 1)})}};
  return AdmitSelectors({first, second});
}

TEST(SloOverlap, DerivesAtMost4096LabelSetsPerEntry) {
  EXPECT_THAT(AdmitOverlapAtLabelSet(4095).denials, testing::ElementsAre(HasSubstr("a=1008,b=1048")));
  const TestResponse response = AdmitOverlapAtLabelSet(4096);
  EXPECT_THAT(response.denials, IsEmpty());
  EXPECT_THAT(response.warnings, IsEmpty());
}

TEST(SloOverlap, FindsOverlapAtEndOfThousandsOfEntries) {
  std::vector<json> selectors;
  selectors.reserve(5001);
  for (int i = 0; i <= 5000; ++i)
    selectors.push_back({{"matchLabels", {{"pool", std::to_string(std::min(i, 4999))}}}});
  const TestResponse response = AdmitSelectors(selectors);
  EXPECT_THAT(response.denials, testing::ElementsAre(HasSubstr("nodeConfigs[4999] and nodeConfigs[5000]")));
  EXPECT_THAT(response.warnings, IsEmpty());
}

TEST(SloOverlap, LimitsReportedPairCount) {
  const std::vector<json> selectors(30, {{"matchLabels", {{"pool", "same"}}}});
  const json node =
      ParseYamlAsJson("{apiVersion: v1, kind: Node, metadata: {name: worker, labels: {pool: same}}}");
  // Of the 435 pairs, each of the two rules reports 100, and a response lists the first 100 findings.
  EXPECT_THAT(AdmitSelectors(selectors, {node}).denials, Contains("and 100 more"));
}

TEST(SloOverlap, WarnsWhenComparisonLimitIsReached) {
  // No selector can be indexed, and each excludes every label set that is derived from any of them.
  const std::vector<json> selectors(100, {{"matchExpressions", {MakeExpression("a", "NotIn", 1000)}}});
  EXPECT_THAT(AdmitSelectors(selectors).warnings, Contains(HasSubstr("the search for conflicts stopped")));
}

}  // namespace
}  // namespace usher::test
