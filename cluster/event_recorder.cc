#include "cluster/event_recorder.h"

#include <spdlog/spdlog.h>

#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/url.h"
#include "json/document.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

// The limit of the events.k8s.io API, which serves the same objects.
constexpr size_t kMaxEventMessageLength = 1024;

ApiRequest BuildEventRequest(const Event& event, const std::stop_token& stop) {
  Document document(Literal::MakeObject());
  const MutableValue body = document.GetMutableRoot();
  const auto& [api_version, kind, namespace_name, name, uid] = event.involved_object;
  body.EnsureObject("metadata").SetMember("generateName", name + ".");
  const MutableValue reference = body.EnsureObject("involvedObject");
  reference.SetMember("apiVersion", api_version);
  reference.SetMember("kind", kind);
  reference.SetMember("namespace", namespace_name);
  reference.SetMember("name", name);
  reference.SetMember("uid", uid);
  body.SetMember("type", event.type == Event::Type::kWarning ? "Warning" : "Normal");
  body.SetMember("reason", event.reason);
  body.SetMember("message", event.message);
  body.EnsureObject("source").SetMember("component", "usher");
  const std::string now = FormatMicroTime(std::chrono::system_clock::now());
  body.SetMember("firstTimestamp", now);
  body.SetMember("lastTimestamp", now);
  body.SetMember("count", 1);
  const std::string path =
      BuildApiPath(GetEventResource(), namespace_name.empty() ? "default" : namespace_name);
  return {.method = "POST", .target = path, .body = body.ToJson(), .stop_token = stop};
}

}  // namespace

bool EventRecorder::RecordEvent(Event event) {
  event.message = TruncateText(event.message, kMaxEventMessageLength);
  const auto& [api_version, kind, namespace_name, name, uid] = event.involved_object;
  const std::string group = fmt::format("{} {} {} {} {}", kind, namespace_name, name, uid, event.reason);
  return queue_.AddTask(group, event.message, [this, event](const std::stop_token& stop) {
    try {
      client_.SendRequestOrThrow(BuildEventRequest(event, stop));
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      spdlog::warn("cannot create Event {} for {} {}: {}", event.reason, event.involved_object.kind,
                   ObjectId(event.involved_object.namespace_name, event.involved_object.name).GetKey(),
                   error.what());
    }
  });
}

}  // namespace usher
