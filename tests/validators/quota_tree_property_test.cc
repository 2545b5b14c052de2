// For any sequence of writes, the quotas that usher admits form a valid tree.
#include <map>
#include <random>

#include <gtest/gtest.h>

#include "model/koordinator/quota.h"
#include "tests/support/admission.h"

namespace usher::koordinator {
namespace {

using test::json;

struct QuotaSpec {
  std::string parent;
  bool is_parent = false;
  int min = 0;
};
using Forest = std::map<std::string, QuotaSpec>;

json MakeQuota(const std::string& name, const QuotaSpec& spec) {
  const json labels = {{kQuotaParentLabel, spec.parent},
                       {kQuotaIsParentLabel, spec.is_parent ? "true" : "false"}};
  return {{"apiVersion", "scheduling.sigs.k8s.io/v1alpha1"},
          {"kind", "ElasticQuota"},
          {"metadata", {{"name", name}, {"namespace", "team"}, {"labels", labels}}},
          {"spec", {{"min", {{"cpu", spec.min}}}, {"max", {{"cpu", 99}}}}}};
}

bool IsValidForest(const Forest& forest) {
  std::map<std::string, int> child_min_sums;
  for (const auto& [name, spec] : forest) {
    size_t depth = 0;
    for (std::string ancestor = spec.parent; ancestor != kRootQuota; ancestor = forest.at(ancestor).parent) {
      if (!forest.contains(ancestor) || !forest.at(ancestor).is_parent || ++depth > forest.size())
        return false;
    }
    child_min_sums[spec.parent] += spec.min;
  }
  return std::ranges::all_of(
      forest, [&](const auto& entry) { return child_min_sums[entry.first] <= entry.second.min; });
}

TEST(QuotaTree, AdmitsWriteIfAndOnlyIfTreeStaysValid) {
  const std::vector<std::string> names = {"a", "b", "c", "d", "e", std::string(kRootQuota)};
  std::mt19937 random(7);
  const auto draw_below = [&](size_t bound) { return random() % bound; };
  Forest forest;
  int admitted_count = 0;
  constexpr int kWriteCount = 600;
  for (int step = 0; step < kWriteCount; ++step) {
    const std::string& name = names[draw_below(names.size() - 1)];
    test::TestRequest request;
    if (forest.contains(name)) request.old_object = MakeQuota(name, forest[name]);
    Forest new_forest = forest;
    if (forest.contains(name) && draw_below(6) == 0) {
      new_forest.erase(name);
    } else {
      new_forest[name] = {names[draw_below(names.size())], draw_below(4) != 0,
                          static_cast<int>(draw_below(4) * draw_below(4))};
      request.object = MakeQuota(name, new_forest[name]);
    }
    std::vector<json> state;
    for (const auto& [quota_name, spec] : forest) state.push_back(MakeQuota(quota_name, spec));
    const test::TestResponse response = test::LocalAdmission({}, state).Admit(request);
    ASSERT_EQ(response.denials.empty(), IsValidForest(new_forest))
        << json(state) << "\nold " << request.old_object << "\nnew " << request.object << "\n"
        << json(response.denials);
    if (!response.denials.empty()) continue;
    forest = new_forest;
    ++admitted_count;
  }
  EXPECT_GT(admitted_count, kWriteCount / 10);
  EXPECT_LT(admitted_count, kWriteCount * 9 / 10);
}

}  // namespace
}  // namespace usher::koordinator
