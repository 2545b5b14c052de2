#include "cluster/api_reader.h"

#include <future>
#include <thread>

#include <gmock/gmock.h>

#include "cache/indexed_store.h"
#include "model/kubernetes/resources.h"
#include "tests/support/fake_api_client.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

// An ApiReader whose API server names the only listed object after the index of the request.
struct ApiReaderHarness {
  using NameStore = IndexedStore<EmptyProjection>;

  // Returns the index of the API request whose response the read of `name` received.
  int ReadRequestIndex(Deadline deadline = Deadline::max(), const std::string& name = "worker") {
    const auto result = reader.Read({&store, {.resource = GetNodeResource(), .name = name}}, deadline);
    return std::stoi(static_cast<const NameStore&>(*result).ListAll().at(0)->id.GetKey());
  }

  std::future<int> StartRead() {
    return std::async(std::launch::async, [this] { return ReadRequestIndex(); });
  }

  int status = 200;
  int request_count = 0;
  std::function<void()> on_first_request = [] {};
  FakeApiClient api{[this](const ApiRequest& request) {
    if (request_count == 0) on_first_request();
    const std::string name = std::to_string(request_count++);
    if (status == 200) request.on_body_chunk(R"({"items":[{"metadata":{"name":")" + name + R"("}}]})");
    return ApiResponse{.status = status, .body = "denied"};
  }};
  NameStore store{{.resource = GetNodeResource()}};
  prometheus::Registry registry;
  ClusterMetrics metrics{registry};
  ApiReader reader{api, metrics};
};

TEST(ApiReader, ListsByEscapedNameForEachSequentialRead) {
  ApiReaderHarness harness;
  EXPECT_EQ(harness.ReadRequestIndex(Deadline::max(), "a,b"), 0);
  EXPECT_EQ(harness.ReadRequestIndex(Deadline::max(), "a,b"), 1);
  EXPECT_EQ(harness.api.GetRequests().at(0).target,
            "/api/v1/nodes?limit=500&continue=&fieldSelector=metadata.name%3Da%5C%2Cb");
}

TEST(ApiReader, ThrowsApiErrorWithResourceAndStatusThenRecovers) {
  ApiReaderHarness harness;
  harness.status = 403;
  EXPECT_THAT([&] { harness.ReadRequestIndex(); },
              testing::ThrowsMessage<ApiError>("cannot read nodes: HTTP 403: denied"));
  harness.status = 200;
  EXPECT_EQ(harness.ReadRequestIndex(), 1);
}

TEST(ApiReader, TimesOutWhileEqualReadIsRunning) {
  ApiReaderHarness harness;
  std::string error_message;
  harness.on_first_request = [&] {
    try {
      harness.ReadRequestIndex(MakeDeadline({}));
    } catch (const ApiError& error) {
      error_message = error.what();
    }
  };
  EXPECT_EQ(harness.ReadRequestIndex(), 0);
  EXPECT_EQ(error_message, "cannot read nodes: timed out");
}

TEST(ApiReader, SharesNextReadAmongCallersWithUnboundedDeadline) {
  // A caller's arrival cannot be observed, so the scenario repeats until all arrive during the first read.
  WaitUntil("three callers to share one read", [] {
    ApiReaderHarness harness;
    std::vector<std::future<int>> later_reads;
    harness.on_first_request = [&] {
      for (int i = 0; i < 3; ++i) later_reads.push_back(harness.StartRead());
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    };
    EXPECT_EQ(harness.ReadRequestIndex(), 0);
    for (std::future<int>& later_read : later_reads) EXPECT_GT(later_read.get(), 0);
    return harness.request_count == 2;
  });
}

}  // namespace
}  // namespace usher::test
