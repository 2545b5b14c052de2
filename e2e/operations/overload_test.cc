#include <fstream>
#include <future>
#include <iostream>

#include <fmt/core.h>
#include <sys/resource.h>

#include "base/backoff.h"
#include "e2e/support/batch_pods.h"
#include "e2e/support/fixtures.h"
#include "e2e/support/sockets.h"
#include "e2e/support/traffic_generator.h"
#include "server/limits.h"
#include "tests/support/sanitizers.h"

namespace usher::test {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

constexpr size_t kMebibyte = size_t{1} << 20;

// Fails the test if the resident memory of process `pid` exceeds the chart's limit during this object's
// lifetime.
class MemoryLimitChecker {
 public:
  explicit MemoryLimitChecker(pid_t pid)
      : sampler_([this, pid](const std::stop_token& stop) {
          do {
            std::ifstream status(fmt::format("/proc/{}/status", pid));
            for (std::string line; std::getline(status, line);) {
              if (line.starts_with("VmRSS:") || line.starts_with("VmHWM:"))
                peak_mebibytes_ = std::max(peak_mebibytes_, std::stoul(line.substr(6)) / 1024);
            }
          } while (SleepUnlessStopped(std::chrono::milliseconds(5), stop));
        }) {}

  ~MemoryLimitChecker() {
    sampler_ = {};
    std::cout << "peak resident memory: " << peak_mebibytes_ << " MiB\n";
    EXPECT_GT(peak_mebibytes_, 0);
    EXPECT_TRUE(peak_mebibytes_ < 256 || kSanitized);
  }

 private:
  size_t peak_mebibytes_ = 0;
  std::jthread sampler_;
};

// Returns a review of the batch pod with `json_text` in an unknown field.
std::string MakePaddedReview(const std::string& json_text) {
  return R"({"padding":)" + json_text + "," + MakeAdmissionReview({.object = GetBatchPod()}).dump().substr(1);
}

std::string MakeReviewOfSize(size_t bytes) {
  return MakePaddedReview('"' + std::string(bytes - MakePaddedReview("\"\"").size(), 'x') + '"');
}

std::string RepeatText(std::string_view part, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += part;
  return text;
}

std::string MakeZeroArray(size_t count) { return "[" + RepeatText("0,", count - 1) + "0]"; }

// Returns a review of the batch pod after `yaml_patch`, with `json_text` substituted for the string "HERE".
std::string MakePodReview(const std::string& yaml_patch, const std::string& json_text) {
  json pod = GetBatchPod();
  pod.merge_patch(ParseYamlAsJson(yaml_patch));
  std::string review = MakeAdmissionReview({.object = pod}).dump();
  return review.replace(review.find(R"("HERE")"), 6, json_text);
}

// Returns reviews that reach or exceed the memory limit of a review, each with a substring of its expected
// response.
std::vector<std::pair<std::string, std::string>> MakeMemoryIntensiveCases() {
  const std::string allowed = R"("allowed":true)";
  const std::string over_limit = "84 MiB";
  const std::string lsr_pod_patch =
      "metadata: {labels: {workload: null, koordinator.sh/qosClass: LSR},"
      " annotations: {scheduling.koordinator.sh/resource-spec: HERE}}";
  return {
      {MakeReviewOfSize(kLargeBodyBytes), allowed},
      {MakePaddedReview(MakeZeroArray(3'000'000)), allowed},
      {MakePaddedReview("{" + RepeatText(R"("seventeen-ish":0,)", 1'000'000) + R"("":0})"), allowed},
      {MakePaddedReview('"' + RepeatText(R"(\",)", 2'000'001) + '"'), allowed},
      {MakePaddedReview(MakeZeroArray(20'000'000)), over_limit},
      {std::string(kLargeBodyBytes, ']'), over_limit},
      {MakePodReview("spec: {containers: HERE}", MakeZeroArray(2'000'000)), over_limit},
      {MakePodReview(lsr_pod_patch, R"("{\"a\":)" + MakeZeroArray(15'000'000) + "}\""), over_limit},
  };
}

// During each test, reviews on a pooled connection must succeed, and memory must stay below the limit.
class Overload : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    rlimit file_limit{};
    getrlimit(RLIMIT_NOFILE, &file_limit);
    file_limit.rlim_cur = file_limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &file_limit);
  }

  void SetUp() override { traffic.WaitForCalls(); }

  // Returns the response, or "" if the server closes the connection without one.
  std::string PostOnNewConnection(std::string_view header, std::string_view body) {
    TestSocket peer = TestSocket::ConnectToPort(usher.GetPort());
    if (peer.PerformClientHandshake() && peer.SendBytes(header) && !body.empty()) peer.SendBytes(body);
    return peer.ReceiveMessage();
  }
  std::string PostOnNewConnection(const std::string& body) {
    return PostOnNewConnection(MakeMutateHeader(body.size()), body);
  }

  void ExpectNewConnectionIsServed() {
    const auto start = std::chrono::steady_clock::now();
    EXPECT_THAT(PostOnNewConnection(MakeReviewOfSize(8000)), HasSubstr(R"("allowed":true)"));
    std::cout << "a new connection was served in "
              << (MakeDeadline({}) - start) / std::chrono::milliseconds(1) << " ms\n";
    EXPECT_TRUE(usher.IsReady());
    traffic.WaitForCalls();
  }

  void OpenStalledConnections(size_t count, std::string_view first_bytes) {
    for (size_t i = 0; i < count; ++i)
      connections.emplace_back(TestSocket::ConnectToPort(usher.GetPort())).SendBytes(first_bytes);
  }

  // Opens `count` connections that send `bytes` and stall. They open concurrently, so that the first has not
  // timed out before the last is open.
  void OpenSlowSenders(size_t count, const std::string& bytes) {
    std::vector<std::future<TestSocket>> futures(count);
    for (auto& future : futures) {
      future = std::async(std::launch::async, [&] {
        TestSocket peer = TestSocket::ConnectToPort(usher.GetPort());
        if (peer.PerformClientHandshake()) peer.SendBytes(bytes);
        return peer;
      });
    }
    for (auto& future : futures) connections.push_back(future.get());
  }

  UsherProcess usher{{"--state=" + GetSourcePath("examples/cluster").string(), "--threads=4"}};
  MemoryLimitChecker memory_checker{usher.GetProcess().GetPid()};
  std::vector<TestSocket> connections;
  TrafficGenerator traffic{[this] { ReviewBatchPod(usher); }, 1};
};

TEST_F(Overload, ShedsConnectionsStalledInHandshake) {
  OpenStalledConnections(2500, "");
  OpenStalledConnections(2500, "\x16\x03\x01\x3f\xff\x01");
  ExpectNewConnectionIsServed();
  EXPECT_GT(usher.GetMetricValue("usher_connections_shed_total"), 0);
  EXPECT_LE(usher.GetMetricValue("usher_connections"), HttpServer::kDefaultMaxConnections);
}

TEST_F(Overload, BoundsMemoryWithSlowSendersAndLargeReviews) {
  const auto make_truncated_request = [](size_t bytes) {
    return MakeMutateHeader(bytes) + std::string(bytes - 1, ' ');
  };
  const auto cases = MakeMemoryIntensiveCases();
  OpenSlowSenders(50, "POST /mutate HTTP/1.1\r\nHost: us");
  OpenSlowSenders(HttpServer::kDefaultMaxConnections, make_truncated_request(kSmallBodyBytes));
  OpenSlowSenders(kMediumBudgetBytes / kMediumBodyBytes, make_truncated_request(kMediumBodyBytes));
  for (const auto& [review, expected_text] : cases)
    EXPECT_THAT(PostOnNewConnection(review), HasSubstr(expected_text));
  ExpectNewConnectionIsServed();
}

TEST_F(Overload, ServesDenseMediumBodiesOnEveryThread) {
  const std::string body = MakePodReview("spec: {containers: HERE}", MakeZeroArray(400'000));
  std::vector<std::future<std::string>> responses(16);
  for (auto& response : responses)
    response = std::async(std::launch::async, [&] { return PostOnNewConnection(body); });
  ExpectNewConnectionIsServed();
  for (auto& response : responses) EXPECT_THAT(response.get(), HasSubstr(R"("allowed":true)"));
}

TEST_F(Overload, BoundsMemoryWhenClientsDoNotReadResponses) {
  // The response repeats the container name in an annotation.
  const std::string body = MakePodReview("spec: {containers: [{name: HERE, resources: {limits: {cpu: 1}}}]}",
                                         '"' + std::string(8 * kMebibyte, 'x') + '"');
  for (int i = 0; i < 3; ++i) {
    OpenSlowSenders(1, MakeMutateHeader(body.size()) + body);
    while (!PollReadable(connections.back().GetDescriptor())) traffic.WaitForCalls();
  }
  EXPECT_THAT(PostOnNewConnection(body), HasSubstr("overloaded"));
  ExpectNewConnectionIsServed();
  EXPECT_THAT(connections.front().ReceiveMessage(), HasSubstr(R"("allowed":true)"));
}

TEST_F(Overload, ServesWhenFileDescriptorsAreExhausted) {
  if (kSanitized) GTEST_SKIP() << "UBSan needs a descriptor to check a virtual call, and fails without one";
  const rlimit low_limit{.rlim_cur = 80, .rlim_max = 80};
  ASSERT_EQ(prlimit(usher.GetProcess().GetPid(), RLIMIT_NOFILE, &low_limit, nullptr), 0);
  OpenStalledConnections(200, "");
  ExpectNewConnectionIsServed();
  EXPECT_GT(usher.GetMetricValue("usher_accept_errors_total"), 0);
}

TEST_F(Overload, BoundsMemoryWithConcurrentMaxSizeBodies) {
  const std::string body = MakeReviewOfSize(kLargeBodyBytes);
  std::vector<std::future<std::string>> responses(40);
  for (auto& response : responses)
    response = std::async(std::launch::async, [&] { return PostOnNewConnection(body); });
  ExpectNewConnectionIsServed();
  int served_count = 0;
  for (auto& future : responses) {
    const std::string response = future.get();
    EXPECT_THAT(response, AnyOf(HasSubstr(R"("allowed":true)"), HasSubstr("overloaded"), ""));
    served_count += response.starts_with("HTTP/1.1 200") ? 1 : 0;
  }
  EXPECT_GT(served_count, 0);
}

TEST_F(Overload, RejectsOversizedBodyWithoutReadingIt) {
  EXPECT_THAT(PostOnNewConnection(MakeMutateHeader(kLargeBodyBytes + 1), ""), HasSubstr("41943040"));
}

// The annotation fills the API server's limit of 256 KiB.
TEST_F(Overload, DeniesAndTruncatesWhenViolationsAreMany) {
  const std::string body = MakePodReview(
      "{metadata: {annotations: {gang.scheduling.koordinator.sh/name: a, "
      "gang.scheduling.koordinator.sh/groups: HERE}},"
      " spec: {schedulerName: koord-scheduler}}",
      '"' + MakeZeroArray(130'000) + '"');
  std::string header = MakeMutateHeader(body.size());
  EXPECT_THAT(PostOnNewConnection(header.replace(header.find("/mutate"), 7, "/validate"), body),
              testing::AllOf(HasSubstr(R"("allowed":false)"), HasSubstr("and at least")));
}

TEST_F(Overload, AppliesLimitsToChunkedBodies) {
  const std::string header =
      "POST /mutate HTTP/1.1\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n";
  const auto make_single_chunk = [](size_t bytes) {
    return fmt::format("{:x}\r\n{}\r\n0\r\n\r\n", bytes, MakeReviewOfSize(bytes));
  };
  EXPECT_THAT(PostOnNewConnection(header, make_single_chunk(3 * kMebibyte)), HasSubstr(R"("allowed":true)"));
  EXPECT_THAT(PostOnNewConnection(header, fmt::format("{:x}\r\n", kLargeBodyBytes + 1)), HasSubstr("413"));
  EXPECT_THAT(PostOnNewConnection(header, "1;" + std::string(100'000, 'x')), HasSubstr("400"));
}

TEST(HttpServer, SendsLargeResponseWhenMaxBodyIsZero) {
  const HttpServer metrics(
      {.address = ListenAddress::Parse("127.0.0.1:0"), .tls = CreateCa(), .max_body_bytes = 0},
      [](const HttpRequest&) { return HttpResponse::MakeText(200, std::string(2 * kMebibyte, '#')); });
  TestSocket peer = TestSocket::ConnectToPort(metrics.GetPort());
  ASSERT_TRUE(peer.PerformClientHandshake());
  peer.SendBytes("GET /metrics HTTP/1.1\r\n\r\n");
  EXPECT_GT(peer.ReceiveMessage().size(), 2 * kMebibyte);
}

using LargestReview = LocalControlPlaneTest;

TEST_F(LargestReview, IsValidatedWithOneLargeString) {
  StoreExampleCluster(cluster);
  // The API server escapes each '<' to six bytes, and the pod is near etcd's size limit.
  const auto make_padding = [](size_t bytes) {
    return json{{"name", "PADDING"}, {"value", std::string(bytes, '<')}};
  };
  json pod = GetBatchPod();
  pod["spec"]["containers"][0]["env"] = json::array({make_padding(1'500'000)});
  RegisteredUsher usher(cluster, {"--webhook-timeout=30"});
  const MemoryLimitChecker memory_checker(usher->GetProcess().GetPid());
  const json stored = cluster.StoreObject(pod);
  const ClusterResponse response =
      cluster.Patch(stored, ParseYamlAsJson("metadata: {labels: {koordinator.sh/qosClass: LS}}"));
  EXPECT_THAT(response.GetMessage(), HasSubstr("denied the request"));
}

TEST_F(LargestReview, IsValidatedWithManySmallValues) {
  StoreExampleCluster(cluster);
  json pod = GetBatchPod();
  // etcd stores each empty string in two bytes.
  pod["spec"]["containers"][0]["args"] = std::vector<std::string>(740'000);
  RegisteredUsher usher(cluster, {"--webhook-timeout=30"});
  const MemoryLimitChecker memory_checker(usher->GetProcess().GetPid());
  const ClusterResponse response = cluster.Patch(
      cluster.StoreObject(pod), ParseYamlAsJson("metadata: {labels: {koordinator.sh/qosClass: LS}}"));
  EXPECT_THAT(response.GetMessage(), HasSubstr("denied the request"));
}

}  // namespace
}  // namespace usher::test
