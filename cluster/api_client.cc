#include "cluster/api_client.h"

#include <fmt/core.h>

#include "base/backoff.h"
#include "base/text.h"
#include "json/document.h"

namespace usher {

std::string ApiResponse::DescribeStatus() const {
  const Result<Document> parsed = Document::Parse(body);
  const std::string_view message = parsed ? parsed->GetRoot()["message"].AsString() : TrimWhitespace(body);
  return fmt::format("HTTP {}: {}", status, TruncateText(message, 1000));
}

ApiResponse ApiClient::SendRequest(const ApiRequest& request) {
  constexpr int kMaxRetryCount = 10;
  for (int retry_count = 0;; ++retry_count) {
    ApiResponse response = SendRequestOnce(request);
    if ((response.status != 429 && response.status < 500) || !response.retry_after ||
        retry_count == kMaxRetryCount || MakeDeadline(*response.retry_after) >= request.deadline ||
        !SleepUnlessStopped(*response.retry_after, request.stop_token)) {
      return response;
    }
  }
}

ApiResponse ApiClient::SendRequestOrThrow(const ApiRequest& request) {
  ApiResponse response = SendRequest(request);
  if (!response.IsSuccess()) throw ApiError(response.DescribeStatus());
  return response;
}

bool ApiClient::PatchIfUnchanged(const std::string& path, std::string_view resource_version,
                                 MutableValue patch, const std::stop_token& stop) {
  patch.EnsureObject("metadata").SetMember("resourceVersion", resource_version);
  const ApiResponse response = SendRequest({.method = "PATCH",
                                            .target = path + "?fieldManager=usher",
                                            .body = patch.ToJson(),
                                            .content_type = "application/strategic-merge-patch+json",
                                            .stop_token = stop});
  if (response.status == 404 || response.status == 409) return false;
  if (!response.IsSuccess()) throw ApiError(response.DescribeStatus());
  return true;
}

}  // namespace usher
