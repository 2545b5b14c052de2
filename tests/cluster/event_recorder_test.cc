#include "cluster/event_recorder.h"

#include <gmock/gmock.h>

#include "tests/support/fake_api_client.h"
#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

Event MakeNodeEvent(const char* node, const char* reason, std::string message) {
  return {.involved_object = {.api_version = "v1", .kind = "Node", .name = node},
          .reason = reason,
          .message = std::move(message)};
}

TEST(EventRecorder, DropsDuplicatesAndLimitsEventsPerObjectAndReason) {
  FakeApiClient api;
  EventRecorder recorder(api, {.max_tasks_per_group = 2});
  EXPECT_TRUE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "one")));
  EXPECT_FALSE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "one")));
  EXPECT_TRUE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "two")));
  EXPECT_FALSE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "three")));
  EXPECT_TRUE(recorder.RecordEvent(MakeNodeEvent("a", "Broken", "one")));
  EXPECT_TRUE(recorder.RecordEvent(MakeNodeEvent("b", "Busy", "one")));
}

TEST(EventRecorder, RepeatsEventInLaterWindow) {
  FakeApiClient api;
  EventRecorder recorder(api, {.window = {}});
  EXPECT_TRUE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "one")));
  EXPECT_TRUE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "one")));
}

TEST(EventRecorder, DropsEventWhenQueueIsFull) {
  FakeApiClient api;
  EventRecorder recorder(api, {.max_queue_size = 1, .task_interval = std::chrono::hours(1)});
  recorder.RecordEvent(MakeNodeEvent("a", "Busy", "written"));
  WaitUntil("a write", [&] { return api.GetRequests().size() == 1; });
  EXPECT_TRUE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "queued")));
  EXPECT_FALSE(recorder.RecordEvent(MakeNodeEvent("a", "Busy", "dropped")));
}

TEST(EventRecorder, ContinuesAfterFailedWriteAndTruncatesMessage) {
  FakeApiClient api([](const ApiRequest&) { return ApiResponse{.status = 403}; });
  EventRecorder recorder(api);
  recorder.RecordEvent(MakeNodeEvent("a", "Busy", "rejected"));
  recorder.RecordEvent(MakeNodeEvent("a", "Busy", std::string(5000, '"')));
  WaitUntil("two writes", [&] { return api.GetRequests().size() == 2; });
  const ApiRequest last_request = api.GetRequests().back();
  EXPECT_EQ(last_request.target, "/api/v1/namespaces/default/events");
  EXPECT_EQ(json::parse(last_request.body)["message"], std::string(1021, '"') + "...");
}

}  // namespace
}  // namespace usher::test
