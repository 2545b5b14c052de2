#include "controllers/kosmos/reconcile_context.h"

#include <atomic>
#include <future>

#include <spdlog/spdlog.h>

#include "json/document.h"
#include "model/kosmos/resources.h"

namespace usher::kosmos {

// A write mostly waits for etcd and two webhooks, and one change can affect every share of a node.
constexpr size_t kMaxConcurrentWrites = 8;

std::vector<WriteBackoff::WriteResult> ReconcileContext::SendPatches(const std::vector<Patch>& patches) {
  std::vector<WriteBackoff::WriteResult> results(patches.size());
  std::atomic<size_t> next_index = 0;
  const auto send_remaining = [&] {
    for (size_t i = next_index++; i < patches.size(); i = next_index++) results[i] = SendPatch(patches[i]);
  };
  std::vector<std::future<void>> senders;
  for (size_t i = 1; i < std::min(patches.size(), kMaxConcurrentWrites); ++i)
    senders.push_back(std::async(std::launch::async, send_remaining));
  send_remaining();
  for (std::future<void>& sender : senders) sender.get();
  return results;
}

WriteBackoff::WriteResult ReconcileContext::SendPatch(const Patch& patch) {
  if (stop_.stop_requested()) return {};
  Document body = ValueOrThrow(Document::Parse(patch.body));
  if (!patch.resource_version.empty())
    body.GetMutableRoot().EnsureObject("metadata").SetMember("resourceVersion", patch.resource_version);
  const ApiRequest request{.method = "PATCH",
                           .target = patch.path,
                           .body = body.GetRoot().ToJson(),
                           .content_type = std::string(patch.content_type),
                           .stop_token = stop_};
  auto result = backoff_.SendIfDue(clients_.client, request, patch.path + patch.body, Deadline::clock::now());
  using enum WriteBackoff::WriteStatus;
  const char* error_label = result.status == kRejected ? "refused" : "failed";
  const prometheus::Labels labels = {{"action", std::string(patch.action)},
                                     {"result", result.status == kSucceeded ? "done" : error_label}};
  if (result.was_sent) clients_.write_counters.Add(labels).Increment();
  if (!result.error_message.empty()) spdlog::warn("cannot patch {}: {}", patch.path, result.error_message);
  return result;
}

void ReconcileContext::RecordEvent(const Share& share, Event::Type type, std::string reason,
                                   std::string message) const {
  const ApiResource resource = GetPodScaleResource();
  const Event::ObjectReference reference{.api_version = resource.GetApiVersion(),
                                         .kind = resource.kind,
                                         .namespace_name = std::string(share.scale->GetNamespace()),
                                         .name = std::string(share.name),
                                         .uid = share.scale->uid};
  clients_.event_recorder.RecordEvent({reference, type, std::move(reason), std::move(message)});
}

}  // namespace usher::kosmos
