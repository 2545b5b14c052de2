// Replays the cases of tests/cases that are marked `e2e` through a real API server.
#include <map>
#include <optional>

#include "e2e/support/fixtures.h"
#include "tests/support/rule_case.h"

namespace usher::test {
namespace {

// Deletes the objects of a case and resets its Namespaces. Must outlive the usher process of the case.
class CaseCleanup {
 public:
  explicit CaseCleanup(const RuleCase& rule_case) : rule_case_(rule_case) {}
  ~CaseCleanup() {
    RunCleanup([this] {
      GetSharedCluster().DeleteCreatedObjects();
      for (const json& object : rule_case_.state) {
        if (object["kind"] != "Namespace") continue;
        GetSharedCluster().Patch(object, {{"metadata", {{"labels", nullptr}, {"annotations", nullptr}}}});
      }
    });
  }

 private:
  const RuleCase& rule_case_;
};

bool IsDenialByUsher(std::string_view message) {
  return message.contains(R"(usher.internal" denied the request)");
}

TestResponse ToTestResponse(const ClusterResponse& cluster_response) {
  TestResponse response{.warnings = cluster_response.warnings, .object = cluster_response.body};
  // Removes the API server's own warnings.
  std::erase_if(response.warnings,
                [](const std::string& text) { return !GetRulesById().contains(GetRuleId(text)); });
  if (cluster_response.IsSuccess()) return response;
  response.denials = IsDenialByUsher(cluster_response.GetMessage())
                         ? GetCauseMessages(cluster_response.body)
                         : std::vector{"the API server: " + cluster_response.GetMessage()};
  return response;
}

void StoreCaseState(Cluster& cluster, const RuleCase& rule_case) {
  // Cases invent the UIDs of owners, and a garbage collector deletes an object whose owners' UIDs do not
  // exist.
  std::map<std::pair<json, json>, json> uids_by_kind_and_name;
  const auto store_object = [&](json object) {
    if (json& metadata = object["metadata"]; metadata.contains("ownerReferences")) {
      for (json& owner : metadata["ownerReferences"]) {
        const auto entry = uids_by_kind_and_name.find({owner["kind"], owner["name"]});
        if (entry != uids_by_kind_and_name.end()) owner["uid"] = entry->second;
      }
    }
    const json stored = cluster.StoreObject(object);
    uids_by_kind_and_name[{stored["kind"], stored["metadata"]["name"]}] = stored["metadata"]["uid"];
  };
  for (const json& object : rule_case.state) store_object(object);
  if (!rule_case.request.old_object.is_null()) {
    const auto is_old_object = [&](const json& object) {
      return cluster.GetObjectPath(object) == cluster.GetObjectPath(rule_case.request.old_object);
    };
    if (std::ranges::none_of(rule_case.state, is_old_object)) store_object(rule_case.request.old_object);
  } else if (const json& metadata = rule_case.request.object["metadata"]; metadata.contains("namespace")) {
    cluster.EnsureNamespace(metadata["namespace"]);
  }
}

void ReplayCase(const RuleCase& rule_case) {
  if (IsUsherInstalled() && !rule_case.flags.empty())
    GTEST_SKIP() << "the installed usher does not have the flags of this case";
  Cluster& cluster = GetSharedCluster();
  const CaseCleanup cleanup(rule_case);
  try {
    StoreCaseState(cluster, rule_case);
  } catch (const std::runtime_error& error) {
    if (!IsUsherInstalled() || !IsDenialByUsher(error.what())) throw;
    GTEST_SKIP() << "the installed usher rejects the state of this case";
  }
  std::optional<RegisteredUsher> usher;
  if (!IsUsherInstalled()) usher.emplace(cluster, rule_case.flags);

  // Readiness covers neither all of usher's caches nor those of the API server's admission plugins.
  const auto find_mismatches = [&](const TestRequest& request) {
    return rule_case.CompareResponse(ToTestResponse(cluster.SendWrite(request)));
  };
  TestRequest dry_run_request = rule_case.request;
  dry_run_request.dry_run = true;
  const Deadline deadline = MakeDeadline(std::chrono::seconds(10));
  WaitUntil("the caches to sync",
            [&] { return find_mismatches(dry_run_request).empty() || MakeDeadline({}) > deadline; });
  for (const std::string& mismatch : find_mismatches(rule_case.request)) ADD_FAILURE() << mismatch;
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): an invalid case file should abort the program.
const size_t kReplayedCaseCount =
    RegisterRuleCases([](const RuleCase& rule_case) { return rule_case.e2e; }, ReplayCase);

TEST(Replay, HasCases) { EXPECT_GT(kReplayedCaseCount, 0); }

}  // namespace
}  // namespace usher::test
