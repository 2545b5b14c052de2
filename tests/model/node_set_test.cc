#include "model/katalyst/node_set.h"

#include <algorithm>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/text.h"

namespace usher::katalyst {
namespace {

using StringList = std::vector<std::string>;

Selector MustParseSelector(const std::string& text) { return ValueOrThrow(Selector::Parse(text)); }

std::string FormatLabels(const std::optional<Labels>& labels) {
  if (!labels) return "none";
  StringList pairs;
  for (const auto& [key, value] : *labels) pairs.push_back(JoinStrings(StringList{key, value}, "="));
  return JoinStrings(pairs, ",");
}

std::string GenerateElement(const StringList& choices) {
  return *rc::gen::resize(100, rc::gen::elementOf(choices));
}

std::string GenerateRequirement() {
  const StringList values = {"", "x", "any", "0", "1", "01", "2"};
  std::string key = GenerateElement({"a", "b"});
  const std::string op = GenerateElement({"exists", "!", "=", "!=", " in ", " notin ", ">", "<"});
  if (op == "exists") return key;
  if (op == "!") return op + key;
  if (op == ">" || op == "<") return key + op + GenerateElement({"0", "1", "2", "3"});
  if (op == "=" || op == "!=") return key + op + GenerateElement(values);
  return key + op + "(" + JoinStrings(StringList{GenerateElement(values), GenerateElement(values)}, ",") +
         ")";
}

std::string GenerateSelector() {
  StringList requirements(std::stoul(GenerateElement({"0", "1", "1", "2", "2", "3", "4"})));
  for (std::string& requirement : requirements) requirement = GenerateRequirement();
  return JoinStrings(requirements, ",");
}

// Returns the labels of one node per equivalence class of the generated requirements. The values are each
// listed value, an unlisted string, and an unlisted form of each integer up to the largest bound plus 1.
const std::vector<Labels>& GetRepresentativeNodes() {
  static const std::vector<Labels> kNodes = [] {
    const StringList values = {"absent", "",      "x",   "any", "0",   "1",   "01",
                               "2",      "other", "000", "001", "002", "003", "004"};
    std::vector<Labels> nodes;
    for (const std::string& a : values) {
      for (const std::string& b : values) {
        std::vector<Labels::Entry> entries = {{"a", a}, {"b", b}};
        std::erase_if(entries, [](const Labels::Entry& entry) { return entry.second == "absent"; });
        nodes.emplace_back(std::move(entries));
      }
    }
    return nodes;
  }();
  return kNodes;
}

RC_GTEST_PROP(NodeSet, FindsCommonLabelsExactlyWhenBruteForceDoes, ()) {
  for (int pair = 0; pair < 20; ++pair) {
    const std::string first = GenerateSelector();
    const std::string second = GenerateSelector();
    RC_LOG() << first << " against " << second << '\n';
    const Selector a = MustParseSelector(first);
    const Selector b = MustParseSelector(second);
    const auto matches_a = [&](const Labels& node) { return a.Matches(node); };
    const auto matches_both = [&](const Labels& node) { return a.Matches(node) && b.Matches(node); };
    const std::optional<Labels> common_labels = NodeSet(a).FindCommonLabels(NodeSet(b));

    RC_ASSERT(NodeSet(a).IsEmpty() == std::ranges::none_of(GetRepresentativeNodes(), matches_a));
    RC_ASSERT(common_labels.has_value() == std::ranges::any_of(GetRepresentativeNodes(), matches_both));
    RC_ASSERT(FormatLabels(common_labels) == FormatLabels(NodeSet(b).FindCommonLabels(NodeSet(a))));
    if (!common_labels) continue;
    RC_ASSERT(matches_both(*common_labels));
    for (const Labels::Entry& label : *common_labels) RC_ASSERT(IsLabelValue(label.second));
    RC_ASSERT(NodeSet(a).HasUpstreamOverlap(NodeSet(b)));
  }
}

TEST(NodeSet, FindsCommonLabelsAndReproducesUpstreamFalsePositives) {
  const struct {
    std::string a, b, expected_labels;
    bool expected_upstream_overlap;
  } cases[] = {
      {"p=a", "p=b", "none", false},
      {"p=a", "p!=a", "none", false},
      {"p=a,p!=b", "p=b", "none", false},
      {"p=a,q", "p=b,!q", "none", false},
      {"p=a", "z=1", "p=a,z=1", true},
      {"p!=a", "p!=b", "", true},
      {"p in (c,b,a)", "p!=a", "p=b", true},
      {"p", "p notin (any,any2)", "p=any3", true},
      {"k>6,k<8", "k!=7", "k=07", true},
      {"k<1", "k", "k=0", true},
      {"k>9223372036854775806", "k", "k=9223372036854775807", true},
      {"k>9223372036854775807", "k", "none", true},
      {"p", "!p", "none", true},
      {"p=a", "!p", "none", true},
      {"p>6", "p<3", "none", true},
      {"p=a,p", "p=b", "none", true},
      {"p=a,p!=c", "p=b", "none", true},
      {"p in (a,b),p!=b", "p=b", "none", true},
      {"p in (a,b),p in (a,c)", "p=b", "none", true},
  };
  for (const auto& [first, second, expected_labels, expected_upstream_overlap] : cases) {
    SCOPED_TRACE(JoinStrings(StringList{first, second}, " against "));
    const NodeSet a(MustParseSelector(first));
    const NodeSet b(MustParseSelector(second));
    EXPECT_EQ(FormatLabels(a.FindCommonLabels(b)), expected_labels);
    EXPECT_EQ(a.HasUpstreamOverlap(b), expected_upstream_overlap);
    EXPECT_EQ(b.HasUpstreamOverlap(a), expected_upstream_overlap);
  }
}

TEST(NodeSet, SkipsNumberWhenAllZeroPaddedFormsAreExcluded) {
  StringList padded_forms;
  for (std::string seven = "7"; IsLabelValue(seven); seven.insert(0, "0")) padded_forms.push_back(seven);
  const NodeSet not_seven(MustParseSelector("k notin (" + JoinStrings(padded_forms, ",") + ")"));
  EXPECT_EQ(FormatLabels(not_seven.FindCommonLabels(NodeSet(MustParseSelector("k>6,k<9")))), "k=8");
  EXPECT_EQ(FormatLabels(not_seven.FindCommonLabels(NodeSet(MustParseSelector("k>6,k<8")))), "none");
}

}  // namespace
}  // namespace usher::katalyst
