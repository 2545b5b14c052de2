// Tests the built binary over HTTPS, with examples/cluster as its state.
#include <gmock/gmock.h>

#include "base/files.h"
#include "tests/support/admission.h"
#include "tests/support/usher_process.h"

namespace usher::test {
namespace {

using testing::HasSubstr;

json MakeExampleReview(const std::string& name) {
  return MakeAdmissionReview(
      {.object = ReadManifests(GetSourcePath("examples/pods/" + name + ".yaml")).at(0)});
}

class ServerTest : public testing::Test {
 protected:
  UsherProcess usher{
      {"--state=" + GetSourcePath("examples/cluster").string(), "--log-format=json", "--log-level=debug"}};
};

TEST_F(ServerTest, RejectsInvalidRequestsAndKeepsServing) {
  json old_version = MakeExampleReview("report");
  old_version["apiVersion"] = "admission.k8s.io/v1beta1";
  const auto post = [](std::string body) {
    return ApiRequest{.method = "POST", .target = "/mutate", .body = std::move(body)};
  };
  const struct {
    ApiRequest request;
    int status;
    const char* expected_text;
  } cases[] = {
      {{.method = "POST", .target = "/admit", .body = "{}"}, 404, "/mutate"},
      {{.target = "/mutate"}, 405, "POST"},
      {{.method = "POST", .target = "/mutate", .body = "{}", .content_type = "text/yaml"},
       415,
       "application/json"},
      {post(R"({"request":)"), 400, "not valid JSON"},
      {post("[]"), 400, "AdmissionReview"},
      {post(old_version.dump()), 400, "admission.k8s.io/v1"},
      {post(std::string(20'000, '[') + std::string(20'000, ']')), 400, "nests deeper"},
      {post(std::string(size_t{41} << 20, ' ')), 413, "exceeds the limit"},
      {{.target = "/mutate", .headers = {{"X-Padding", std::string(9000, 'x')}}}, 431, "header"},
  };
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.expected_text);
    const ApiResponse response = usher.GetClient().SendRequest(test_case.request);
    EXPECT_EQ(response.status, test_case.status);
    EXPECT_THAT(response.body, HasSubstr(test_case.expected_text));
    EXPECT_TRUE(usher.PostReview("/mutate", MakeExampleReview("report")).contains("patch"));
  }
}

TEST_F(ServerTest, Returns400WhenHttpIsMalformed) {
  EXPECT_THAT(SendRawRequest(usher.GetMetricsPort(), "GET /livez HTTP/1.1\r\nno colon\r\n\r\n"),
              HasSubstr("400 Bad Request"));
  EXPECT_EQ(usher.SendProbe("/livez").status, 200);
}

TEST_F(ServerTest, CountsReviewsInMetrics) {
  usher.PostReview("/mutate", MakeExampleReview("report"));
  json unmutated = MakeExampleReview("query");
  unmutated["request"]["object"]["metadata"]["labels"]["koordinator.sh/qosClass"] = "LSR";
  const json denial = usher.PostReview("/validate", unmutated);
  EXPECT_EQ(denial["uid"], unmutated["request"]["uid"]);
  EXPECT_EQ(denial["status"]["details"]["causes"][0]["field"], "metadata.labels[koordinator.sh/qosClass]");

  EXPECT_EQ(usher.GetMetricValue("usher_reviews_total", R"(outcome="allow",resource="pods")"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_reviews_total", R"(outcome="deny",resource="pods")"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_review_duration_seconds_count"), 2);
  EXPECT_EQ(usher.GetMetricValue("usher_findings_total", R"(rule="pod.qos-priority")"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_profile_matched_total", R"(profile="batch")"), 1);
  EXPECT_EQ(usher.GetMetricValue("usher_profile_applied_total", R"(profile="batch")"), 1);
}

TEST_F(ServerTest, EscapesObjectNameInLog) {
  json review = MakeExampleReview("report");
  review["request"]["name"] = "a\"}\n{\"level\":\"error";
  usher.PostReview("/mutate", review);
  const std::string log = usher.ReadLog();
  std::vector<std::string> messages;
  for (const std::string_view line : SplitString(TrimWhitespace(log), '\n'))
    messages.push_back(json::parse(line).at("message"));
  EXPECT_THAT(messages, testing::Contains(HasSubstr(review["request"]["name"].get<std::string>())));
}

TEST(ServeCommand, NamesStateFileWhenItIsInvalid) {
  const TempDir directory;
  WriteFile(directory / "broken.yaml", "kind: [");
  const ProcessResult usher = RunCommand({GetUsherBinaryPath(), "serve", "--state", directory.GetPath()});
  EXPECT_EQ(usher.exit_status, 2);
  EXPECT_THAT(usher.standard_error, HasSubstr("broken.yaml"));
}

}  // namespace
}  // namespace usher::test
