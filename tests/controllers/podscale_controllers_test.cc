// The order of the controllers' writes, and their handling of API errors.
#include <gmock/gmock.h>

#include "controllers/kosmos/reconcile_context.h"
#include "controllers/kosmos/work_queue.h"
#include "tests/support/fake_api_client.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

using kosmos::Amounts;
using kosmos::WriteBackoff;
using testing::ElementsAre;
using testing::IsEmpty;
using namespace std::chrono_literals;

class PodScaleControllersTest : public testing::Test {
 protected:
  // Adds a share of `to` whose stored status.actual and container requests are `from`.
  void AddShare(const char* name, const Amounts& from, const Amounts& to) {
    const json object = {{"metadata", {{"namespace", "team"}, {"resourceVersion", "7"}}},
                         {"spec", {{"pod", name}, {"container", "app"}}}};
    auto scale = std::make_shared<kosmos::PodScale>(ToDocument(object).GetRoot());
    scale->stored_status = {.capped = to, .actual = from, .node_label = node.node_name};
    node.shares.push_back({.scale = scale,
                           .name = name,
                           .tracking = kosmos::TrackingState::kTracked,
                           .current_requests = from,
                           .capped = to,
                           .actual = to});
  }

  // Calls `function`, and returns the patched paths, each starting at the object's name.
  std::vector<std::string> RunReconcile(kosmos::ReconcileFunction function) {
    const kosmos::ControllerClients clients{api, events_,
                                            RegisterMetric(registry_, "usher_podscale_writes_total")};
    WriteBackoff backoff;
    kosmos::ReconcileContext context(clients, backoff, {});
    function(node, context);
    std::vector<std::string> paths;
    for (const ApiRequest& request : api.GetRequests()) {
      const std::string_view from_plural =
          std::string_view(request.target).substr(request.target.find("/pod") + 1);
      paths.emplace_back(from_plural.substr(from_plural.find('/') + 1));
    }
    return paths;
  }

  json GetRequestBody(size_t index) const { return json::parse(api.GetRequests().at(index).body); }

  kosmos::NodeShares node{.node_name = "worker"};
  int failure_status = 200;
  FakeApiClient api{[this](const ApiRequest& request) {
    return ApiResponse{.status = request.target.contains("failing") ? failure_status : 200};
  }};

 private:
  FakeApiClient event_sink_;
  EventRecorder events_{event_sink_};
  prometheus::Registry registry_;
};

TEST_F(PodScaleControllersTest, RebalancerPatchesDecreasesFirstAndSkipsUnchanged) {
  AddShare("grows", {100, 100}, {200, 100});
  AddShare("unchanged", {100, 100}, {100, 100});
  AddShare("both", {100, 100}, {200, 50});
  AddShare("shrinks", {100, 100}, {50, 0});
  EXPECT_THAT(RunReconcile(kosmos::RebalancePodScales), ElementsAre("shrinks", "both", "grows"));
  EXPECT_EQ(GetRequestBody(0), ParseYamlAsJson(R"(
    metadata: {resourceVersion: "7", labels: {system.autoscaler/node: worker}}
    status: {capped: {cpu: 50m, memory: null}, actual: {cpu: 50m, memory: null}})"));
}

TEST_F(PodScaleControllersTest, ResizerAppliesAllDecreasesBeforeIncreases) {
  AddShare("a", {100, 200}, {200, 100});
  AddShare("b", {200, 100}, {100, 200});
  const std::vector<std::string> paths = RunReconcile(kosmos::ResizeContainers);
  ASSERT_EQ(paths.size(), 4);
  json phases;
  for (size_t i = 0; i < paths.size(); ++i) {
    const json resources = GetRequestBody(i)["spec"]["containers"][0]["resources"];
    EXPECT_EQ(resources["requests"], resources["limits"]);
    phases[i / 2][paths[i]] = resources["requests"];
  }
  EXPECT_EQ(phases, ParseYamlAsJson(R"(
    - {a/resize: {memory: "100"}, b/resize: {cpu: 100m}}
    - {a/resize: {cpu: 200m}, b/resize: {memory: "200"}})"));
}

TEST_F(PodScaleControllersTest, ResizerSkipsIncreasesWhenDecreaseFails) {
  AddShare("grows", {100, 100}, {200, 100});
  AddShare("failing", {200, 100}, {100, 100});
  failure_status = 503;
  EXPECT_THAT(RunReconcile(kosmos::ResizeContainers), ElementsAre("failing/resize"));
}

TEST_F(PodScaleControllersTest, ResizerContinuesWhenDecreaseIsRejected) {
  AddShare("grows", {100, 100}, {200, 100});
  AddShare("failing", {200, 100}, {100, 200});
  failure_status = 422;
  EXPECT_THAT(RunReconcile(kosmos::ResizeContainers), ElementsAre("failing/resize", "grows/resize"));
}

TEST_F(PodScaleControllersTest, ResizerSkipsUntrackedContainers) {
  AddShare("unscheduled", {100, 100}, {200, 200});
  node.shares[0].tracking = kosmos::TrackingState::kUnscheduled;
  EXPECT_THAT(RunReconcile(kosmos::ResizeContainers), IsEmpty());
}

TEST(WriteBackoff, DoublesDelayAfterRejection) {
  FakeApiClient api([](const ApiRequest&) { return ApiResponse{.status = 422}; });
  WriteBackoff backoff;
  std::vector<int> send_seconds;
  int status_change_count = 0;
  for (int second = 0; second < 1000; ++second) {
    const WriteBackoff::WriteResult result =
        backoff.SendIfDue(api, {}, "grow", Deadline(std::chrono::seconds(second)));
    if (result.was_sent) send_seconds.push_back(second);
    status_change_count += static_cast<int>(result.status_changed);
    backoff.FinishReconcile();
  }
  EXPECT_THAT(send_seconds, ElementsAre(0, 10, 30, 70, 150, 310, 610, 910));
  EXPECT_EQ(status_change_count, 1);
}

TEST(WriteBackoff, SchedulesRetryUntilWriteIsNoLongerRequested) {
  FakeApiClient api;
  WriteBackoff backoff;
  backoff.SendIfDue(api, {}, "grow", Deadline());
  EXPECT_EQ(backoff.FinishReconcile(), Deadline(WriteBackoff::kInitialDelay));
  EXPECT_EQ(backoff.FinishReconcile(), std::nullopt);
  EXPECT_TRUE(backoff.SendIfDue(api, {}, "grow", Deadline()).was_sent);
}

TEST(WriteBackoff, DistinguishesMissingPodFromMissingSubresource) {
  const auto get_write_status = [](const char* body) {
    FakeApiClient api([&](const ApiRequest&) { return ApiResponse{.status = 404, .body = body}; });
    return WriteBackoff().SendIfDue(api, {}, "", Deadline()).status;
  };
  EXPECT_EQ(get_write_status(R"({"details": {"name": "web", "kind": "pods"}})"),
            WriteBackoff::WriteStatus::kFailed);
  EXPECT_EQ(get_write_status(R"({"details": {}})"), WriteBackoff::WriteStatus::kRejected);
}

TEST(WorkQueue, MergesDuplicatesAndWithholdsActiveItems) {
  kosmos::WorkQueue queue;
  const auto add_item = [&](const char* node, Deadline::duration due_time) {
    queue.AddItem({kosmos::WorkItem::Scope::kNode, node}, Deadline(due_time));
  };
  add_item("late", 9ns);
  add_item("active", 8ns);
  add_item("early", 5ns);
  add_item("active", 1ns);
  add_item("early", 99ns);
  const kosmos::WorkItem active_item = *queue.TakeItem({});
  EXPECT_EQ(active_item.key, "active");
  add_item("active", 2ns);
  EXPECT_EQ(queue.TakeItem({})->key, "early");
  queue.FinishItem(active_item, Deadline(10ns));
  EXPECT_EQ(queue.TakeItem({})->key, "late");
  EXPECT_EQ(queue.TakeItem({})->key, "active");
}

}  // namespace
}  // namespace usher::test
