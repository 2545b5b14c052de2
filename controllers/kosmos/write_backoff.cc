#include "controllers/kosmos/write_backoff.h"

#include <algorithm>

#include "json/document.h"

namespace usher::kosmos {
namespace {

// A 404 has details.name if the object is missing, but not if the cluster lacks the subresource.
bool IsObjectDeleted(const ApiResponse& response) {
  if (response.status != 404) return false;
  const Result<Document> status = Document::Parse(response.body);
  return status && !status->GetRoot()["details"]["name"].AsString().empty();
}

WriteBackoff::WriteResult SendWrite(ApiClient& client, const ApiRequest& request) {
  using enum WriteBackoff::WriteStatus;
  try {
    const ApiResponse response = client.SendRequest(request);
    if (response.IsSuccess()) return {.status = kSucceeded};
    // The store is about to receive the change, so there is no error to report.
    if (response.status == 409 || IsObjectDeleted(response)) return {.status = kFailed};
    const bool is_transient = response.status >= 500 || response.status == 429 || response.status == 401;
    return {.status = is_transient ? kFailed : kRejected, .error_message = response.DescribeStatus()};
  } catch (const ApiError& error) {
    return {.status = kFailed, .error_message = request.stop_token.stop_requested() ? "" : error.what()};
  }
}

}  // namespace

WriteBackoff::WriteResult WriteBackoff::SendIfDue(ApiClient& client, const ApiRequest& request,
                                                  const std::string& key, Deadline now) {
  std::unique_lock lock(mutex_);
  const auto [entry, inserted] = writes_.try_emplace(key);
  lock.unlock();
  WriteState& write = entry->second;
  write.is_requested = true;
  if (!inserted && now < write.retry_time) return {.status = write.status};
  WriteResult result = SendWrite(client, request);
  result.was_sent = true;
  result.status_changed = inserted || result.status != write.status;
  write.status = result.status;
  const auto min_delay = result.status == WriteStatus::kRejected ? kInitialRejectionDelay : kInitialDelay;
  write.delay = std::clamp<Deadline::duration>(2 * write.delay, min_delay, kMaxDelay);
  write.retry_time = now + write.delay;
  return result;
}

std::optional<Deadline> WriteBackoff::FinishReconcile() {
  std::erase_if(writes_, [](const auto& entry) { return !entry.second.is_requested; });
  std::optional<Deadline> retry_time;
  for (auto& [key, write] : writes_) {
    write.is_requested = false;
    retry_time = std::min(retry_time.value_or(Deadline::max()), write.retry_time);
  }
  return retry_time;
}

}  // namespace usher::kosmos
