#include "cluster/reflector.h"

#include <random>
#include <utility>

#include <spdlog/spdlog.h>

#include "cluster/url.h"
#include "json/document.h"

namespace usher {

// How long after its timeout the server may take to end a watch.
constexpr std::chrono::seconds kWatchGracePeriod(10);

bool Reflector::ListOrWatch(const std::stop_token& stop) {
  const ApiResource& resource = writer_.GetResource();
  const bool previous_request_failed = std::exchange(last_request_failed_, false);
  try {
    if (resource_version_) {
      WatchObjects(stop);
      return true;
    }
    resource_version_ = writer_.ListObjects(client_, stop);
    sync_time_->store(options_.clock());
    if (options_.sync_notifier != nullptr) options_.sync_notifier->Notify();
    if (!resource_version_) return false;
    metrics_.CountList(resource);
    spdlog::debug("listed {} at resourceVersion {}", resource.GetFullName(), *resource_version_);
    return true;
  } catch (const std::exception& error) {
    if (stop.stop_requested()) return false;
    metrics_.CountWatchError(resource);
    spdlog::warn("cannot {} {}: {}", resource_version_ ? "watch" : "list", resource.GetFullName(),
                 error.what());
    last_request_failed_ = true;
    // After an outage, etcd may have been restored from a backup. A watch from a resourceVersion that it has
    // not reached delivers no events, so relist.
    if (previous_request_failed) resource_version_.reset();
    return false;
  }
}

void Reflector::WatchObjects(const std::stop_token& stop) {
  std::random_device random;
  const auto max_seconds = options_.watch_timeout.count();
  const std::chrono::seconds timeout(
      std::uniform_int_distribution((max_seconds + 1) / 2, max_seconds)(random));
  ApiRequest request = writer_.BuildRequest(
      fmt::format("watch=true&allowWatchBookmarks=true&resourceVersion={}&timeoutSeconds={}",
                  EncodeUrlComponent(*resource_version_), timeout.count()),
      "PartialObjectMetadata");
  request.deadline = options_.clock() + timeout + std::min(kWatchGracePeriod, options_.watch_timeout);
  request.stop_token = stop;
  std::string partial_line;
  request.on_body_chunk = [&](std::string_view chunk) {
    const bool has_event = chunk.contains('\n');
    for (size_t end = 0; resource_version_ && (end = chunk.find('\n')) != std::string_view::npos;) {
      ApplyEvent(std::exchange(partial_line, {}).append(chunk.substr(0, end)));
      chunk.remove_prefix(end + 1);
    }
    partial_line += chunk;
    if (has_event) writer_.PublishChanges();
    return resource_version_.has_value();
  };
  const ApiResponse response = client_.SendRequest(request);
  if (response.status == 404 || response.status == 410) {
    resource_version_.reset();
  } else if (!response.IsSuccess()) {
    throw ApiError(response.DescribeStatus());
  }
  if (resource_version_) sync_time_->store(options_.clock());
}

void Reflector::ApplyEvent(std::string_view line) {
  const Result<Document> event = Document::Parse(line);
  const std::string_view type = event ? event->GetRoot()["type"].AsString() : "ERROR";
  if (type == "ERROR") {
    // Usually 410 Gone. Any error may have lost events, so a relist is required.
    spdlog::debug("the watch of {} ended: {}", writer_.GetResource().GetFullName(),
                  event ? event->GetRoot()["object"]["message"].AsString() : event.error());
    resource_version_.reset();
    return;
  }
  const Value object = event->GetRoot()["object"];
  if (type == "ADDED" || type == "MODIFIED") writer_.PutObject(object);
  if (type == "DELETED") writer_.EraseObject(object);
  if (const Value version = object["metadata"]["resourceVersion"]) {
    resource_version_ = version.AsString();
    writer_.SetResourceVersion(*resource_version_);
  }
  sync_time_->store(options_.clock());
}

}  // namespace usher
