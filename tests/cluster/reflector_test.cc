#include <deque>

#include <gmock/gmock.h>
#include <spdlog/sinks/ringbuffer_sink.h>
#include <spdlog/spdlog.h>

#include "cluster/reflector_manager.h"
#include "model/kosmos/resources.h"
#include "model/kubernetes/resources.h"
#include "tests/support/fake_api_client.h"
#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

using testing::ElementsAre;
using namespace std::chrono_literals;

json MakeObject(const std::string& name, const std::string& resource_version = "1") {
  return {{"metadata", {{"name", name}, {"resourceVersion", resource_version}}}};
}

std::string FormatList(const std::string& resource_version, const std::vector<std::string>& names,
                       const std::string& continue_token = "") {
  json list = {{"metadata", {{"resourceVersion", resource_version}, {"continue", continue_token}}},
               {"items", json::array()}};
  for (const std::string& name : names) list["items"].push_back(MakeObject(name));
  return list.dump();
}

std::string FormatEvent(const char* type, const std::string& name, const std::string& resource_version) {
  return json{{"type", type}, {"object", MakeObject(name, resource_version)}}.dump() + "\n";
}

class ReflectorTest : public testing::Test {
 protected:
  struct ScriptedResponse {
    std::string body;
    int status = 200;
    std::chrono::seconds duration = 0s;  // Advances the injected clock.
  };

  // Runs a Reflector until it has consumed `responses`. Returns its requests and backoff calls, in order.
  std::vector<std::string> RunReflector(std::deque<ScriptedResponse> responses) {
    std::vector<std::string> trace;
    std::stop_source stop;
    Deadline now;
    FakeApiClient api([&](const ApiRequest& request) -> ApiResponse {
      const bool is_watch = request.target.contains("watch=true");
      const size_t start =
          request.target.find('=', request.target.find(is_watch ? "resourceVersion" : "continue"));
      trace.push_back((is_watch ? "watch" : "list") +
                      request.target.substr(start, request.target.find('&', start) - start));
      if (responses.empty()) {
        stop.request_stop();
        throw ApiError("canceled");
      }
      const ScriptedResponse response = responses.front();
      responses.pop_front();
      now += response.duration;
      // Chunks of 7 bytes split every object and event.
      for (size_t offset = 0; response.status == 200 && offset < response.body.size(); offset += 7) {
        if (!request.on_body_chunk(std::string_view(response.body).substr(offset, 7))) break;
      }
      return {.status = response.status};
    });
    struct RecordingBackoff {
      void Reset() { calls.emplace_back("reset"); }
      void WaitForRetry(const std::stop_token& token) {
        if (!token.stop_requested()) calls.emplace_back("backoff");
      }

      std::vector<std::string>& calls;
    };
    Reflector reflector(api, StoreWriter(store.GetListOptions(), {&store}, metrics_), metrics_,
                        {.clock = [&now] { return now; }});
    reflector.RunUntilStopped(stop.get_token(), RecordingBackoff{trace});
    return trace;
  }

  std::vector<std::string> GetStoredNames() const {
    std::vector<std::string> names;
    for (const auto& object : store.ListAll()) names.push_back(object->id.GetKey());
    return names;
  }

  IndexedStore<EmptyProjection> store{{.resource = GetNodeResource()}};

 private:
  prometheus::Registry registry_;
  ClusterMetrics metrics_{registry_};
};

TEST_F(ReflectorTest, AppliesEventsAndResumesFromLastResourceVersion) {
  const std::string events =
      FormatEvent("ADDED", "c", "6") + FormatEvent("DELETED", "a", "7") + FormatEvent("BOOKMARK", "", "9");
  EXPECT_THAT(RunReflector({{FormatList("5", {"a"}, "page2")}, {FormatList("5", {"b"})}, {events, 200, 40s}}),
              ElementsAre("list=", "list=page2", "watch=5", "reset", "watch=9"));
  EXPECT_THAT(GetStoredNames(), ElementsAre("b", "c"));
}

TEST_F(ReflectorTest, RelistsAndRemovesMissingObjectsAfterGone) {
  EXPECT_THAT(RunReflector({{FormatList("5", {"a", "b"})}, {.status = 410}, {FormatList("8", {"b"})}}),
              ElementsAre("list=", "watch=5", "backoff", "list=", "watch=8"));
  EXPECT_THAT(GetStoredNames(), ElementsAre("b"));
}

TEST_F(ReflectorTest, IgnoresLaterEventsAndRelistsAfterInvalidEvent) {
  for (const std::string& invalid_event : {FormatEvent("ERROR", "", ""), std::string("{\n")}) {
    SCOPED_TRACE(invalid_event);
    EXPECT_THAT(
        RunReflector({{FormatList("5", {"a"})}, {invalid_event + FormatEvent("ADDED", "b", "6"), 200, 40s}}),
        ElementsAre("list=", "watch=5", "reset", "list="));
    EXPECT_THAT(GetStoredNames(), ElementsAre("a"));
  }
}

TEST_F(ReflectorTest, BacksOffWithoutResetWhenWatchEndsWithinOneSecond) {
  EXPECT_THAT(RunReflector({{FormatList("5", {})}, {.duration = 1s}, {.duration = 2s}}),
              ElementsAre("list=", "watch=5", "backoff", "watch=5", "reset", "watch=5"));
}

TEST_F(ReflectorTest, RelistsOnlyAfterTwoConsecutiveFailures) {
  EXPECT_THAT(RunReflector({{FormatList("5", {"a"})}, {.status = 503}, {.status = 503}}),
              ElementsAre("list=", "watch=5", "backoff", "watch=5", "backoff", "list="));
  EXPECT_THAT(GetStoredNames(), ElementsAre("a"));
}

TEST_F(ReflectorTest, RestartsListAndStaysUnsyncedWhenLaterPageFails) {
  EXPECT_THAT(RunReflector({{FormatList("5", {"a"}, "page2")}, {.status = 410}}),
              ElementsAre("list=", "list=page2", "backoff", "list="));
  EXPECT_EQ(store.GetSyncState(), Store::SyncState::kPending);
}

TEST_F(ReflectorTest, ClearsStoreAndBacksOffWhenResourceIsNotServed) {
  EXPECT_THAT(RunReflector({{FormatList("5", {"a"})}, {.status = 404}, {.status = 404}}),
              ElementsAre("list=", "watch=5", "backoff", "list=", "backoff", "list="));
  EXPECT_THAT(GetStoredNames(), testing::IsEmpty());
}

TEST(ReflectorManager, NamesMissingCrdAndWatchesOnceItIsInstalled) {
  const auto log = std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(100);
  const auto previous_logger = spdlog::default_logger();
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("test", log));
  const std::string crd_name = kosmos::GetPodScaleResource().GetFullName();
  std::atomic<bool> is_installed = false;
  FakeApiClient api([&](const ApiRequest& request) {
    const bool is_crd = request.target.contains("customresourcedefinitions");
    if (!request.target.contains("watch=true")) {
      request.on_body_chunk(is_crd ? FormatList("1", {}) : FormatList("1", {"worker"}));
    } else if (is_crd && is_installed) {
      request.on_body_chunk(FormatEvent("ADDED", crd_name, "2"));
    }
    return ApiResponse{.status = 200};
  });
  IndexedStore<EmptyProjection> nodes(
      {.resource = GetNodeResource(), .required_crds = {kosmos::GetPodScaleResource()}});
  prometheus::Registry registry;
  ClusterMetrics metrics(registry);
  ChangeNotifier notifier;
  {
    const ReflectorManager manager(api, std::vector<Store*>{&nodes}, metrics, {.sync_notifier = &notifier});
    notifier.WaitUntil([&] { return nodes.GetSyncState() == Store::SyncState::kWatched; }, {});
    EXPECT_EQ(nodes.Find("worker"), nullptr);
    is_installed = true;
    WaitUntil("the list of nodes", [&] { return nodes.Find("worker") != nullptr; });
  }
  spdlog::set_default_logger(previous_logger);
  EXPECT_THAT(log->last_formatted(), testing::Contains(testing::HasSubstr(
                                         "not watching nodes until the CRD " + crd_name + " is installed")));
}

}  // namespace
}  // namespace usher::test
