#include <fmt/core.h>
#include <gmock/gmock.h>
#include <prometheus/registry.h>

#include "cli/plugins.h"
#include "server/limits.h"
#include "server/review_endpoint.h"
#include "tests/support/admission.h"
#include "tests/support/usher_process.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

// Returns the review of `request` with the objects last, like the API server's, and `status_json` as the
// status.
std::string SerializeWithStatus(const TestRequest& request, std::string_view status_json) {
  json review = MakeAdmissionReview(request);
  review["request"].erase("object");
  review["request"].erase("oldObject");
  std::string body = review.dump();
  body.resize(body.size() - 2);
  return fmt::format(R"({},"object":{{"status":{},{},"oldObject":{}}}}})", body, status_json,
                     request.object.dump().substr(1), request.old_object.dump());
}

TEST(HandleOversized, DeniesOnlyCreationsThatWouldBypassEnforcement) {
  const json pod = ApplyTestDefaults(json::object());
  const auto make_object = [](const char* api_version, const char* kind) {
    return json{{"apiVersion", api_version}, {"kind", kind}, {"metadata", {{"name", "a"}}}};
  };
  const struct {
    const char* name;
    const char* path;
    TestRequest request;
    bool is_denied;
    std::vector<std::string> flags;
  } cases[] = {
      {"pod mutation", "/mutate", {pod}, true},
      {"late pod mutation", "/mutate/late", {pod}, true},
      {"pod validation", "/validate", {pod}, true},
      {"profile",
       "/validate",
       {make_object("config.koordinator.sh/v1alpha1", "ClusterColocationProfile")},
       true},
      {"userInfo beyond the prefix",
       "/mutate",
       {.object = pod, .user_info = {{"username", std::string(kBodyPrefixBytes, 'x')}}},
       true},
      {"update", "/validate", {pod, pod}, false},
      {"kubelet",
       "/mutate",
       {.object = pod, .user_info = {{"groups", json::array({"system:nodes"})}}},
       false},
      {"workload", "/validate", {make_object("apps/v1", "Deployment")}, false},
      {"node", "/validate", {make_object("v1", "Node")}, false},
      {"ResourceQuota", "/validate", {make_object("v1", "ResourceQuota")}, false},
      {"kind without hooks", "/validate", {make_object("v1", "Secret")}, false},
      {"unknown path", "/admit", {pod}, false},
      {"rule mode warn", "/mutate", {pod}, false, {"--rule=review.too-large=warn"}},
      {"plugin disabled", "/mutate", {pod}, false, {"--plugins=-review-limits,*"}},
  };
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.name);
    const Pipeline pipeline(ParseSettingsFlags(test_case.flags), GetPluginFactories());
    prometheus::Registry registry;
    ReviewEndpoint endpoint(pipeline, nullptr, nullptr, registry, [](auto&&...) {});
    const std::string body =
        SerializeWithStatus(test_case.request, '"' + std::string(kBodyPrefixBytes, ',') + '"');
    EXPECT_EQ(endpoint.HandleOversized({.path = test_case.path, .body = body}, "limit").has_value(),
              test_case.is_denied);
  }
}

TEST(OversizedReview, NamesTheLimitAndDeniesUnlessAuditing) {
  const auto make_zero_array = [](size_t count) {
    std::string text = "[0";
    for (size_t i = 1; i < count; ++i) text += ",0";
    return text + "]";
  };
  const TestRequest request{.object = ApplyTestDefaults(json::object())};
  // Parsing needs little memory, but the hooks materialize a node for each container.
  std::string many_containers = SerializeWithStatus(request, "{}");
  const std::string containers = request.object["spec"]["containers"].dump();
  many_containers.replace(many_containers.find(containers), containers.size(), make_zero_array(1'500'000));
  const struct {
    std::string body;
    const char* expected_limit;
    int audit_status;
  } cases[] = {
      {SerializeWithStatus(request, '"' + std::string(kLargeBodyBytes, 'x') + '"'), "41943040 bytes", 413},
      {SerializeWithStatus(request, make_zero_array(4'000'000)), "84 MiB", 413},
      {many_containers, "84 MiB", 500},
  };
  const std::string state = "--state=" + GetSourcePath("examples/cluster").string();
  const UsherProcess enforcing({state});
  const UsherProcess auditing({state, "--mode=audit"});
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.body.size());
    const ApiRequest post{.method = "POST", .target = "/validate", .body = test_case.body};
    const json response = json::parse(enforcing.GetClient().SendRequest(post).body).at("response");
    EXPECT_EQ(response["uid"], MakeAdmissionReview(request)["request"]["uid"]);
    EXPECT_EQ(response["allowed"], false);
    EXPECT_THAT(response["status"].value("message", ""), HasSubstr(test_case.expected_limit));
    EXPECT_EQ(auditing.GetClient().SendRequest(post).status, test_case.audit_status);
  }
  EXPECT_EQ(enforcing.GetMetricValue("usher_findings_total", R"(rule="review.too-large")"), 3);
}

}  // namespace
}  // namespace usher::test
