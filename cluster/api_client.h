#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include "base/deadline.h"
#include "cluster/client_config.h"
#include "json/value.h"

namespace usher {

struct ApiRequest {
  std::string method = "GET";
  std::string target;  // The URL-encoded path and query.
  std::string body;
  std::string content_type = "application/json";
  std::string accept = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;  // Additional headers.
  Deadline deadline = MakeDeadline(std::chrono::seconds(30));
  std::stop_token stop_token;
  // If set, receives the body of a 200 response chunk by chunk, and returns whether to continue reading.
  std::function<bool(std::string_view)> on_body_chunk;
};

struct ApiResponse {
  bool IsSuccess() const { return status / 100 == 2; }
  // Returns "HTTP <status>: <the server's message>".
  std::string DescribeStatus() const;

  int status = 0;
  std::string body;
  std::vector<std::string> warnings;
  std::optional<std::chrono::seconds> retry_after;
};

// An API call that could not be authenticated, got no response, or got an unexpected response.
struct ApiError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A blocking, thread-safe client of the Kubernetes API.
class ApiClient {
 public:
  virtual ~ApiClient() = default;

  // Returns the response to `request`, retrying a 429 or 5xx that has Retry-After. Throws ApiError if
  // credentials are unavailable, the connection fails, the deadline passes or a stop is requested.
  ApiResponse SendRequest(const ApiRequest& request);
  // Like SendRequest, but also throws ApiError unless the status is 2xx.
  ApiResponse SendRequestOrThrow(const ApiRequest& request);
  // Sends the strategic merge `patch` to `path`, with `resource_version` added as a precondition. Returns
  // false if the object has changed or was deleted. Throws ApiError on other failures.
  bool PatchIfUnchanged(const std::string& path, std::string_view resource_version, MutableValue patch,
                        const std::stop_token& stop);

 protected:
  virtual ApiResponse SendRequestOnce(const ApiRequest& request) = 0;
};

// Returns an HTTP/1.1 client with a TLS connection pool. Throws if the URL or credentials are invalid.
std::unique_ptr<ApiClient> CreateApiClient(const ClientConfig& config);

}  // namespace usher
