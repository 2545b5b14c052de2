#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "cluster/api_client.h"

namespace usher::test {

// An ApiClient that records each request and returns the response of `handler`. Thread-safe.
class FakeApiClient : public ApiClient {
 public:
  using Handler = std::function<ApiResponse(const ApiRequest&)>;

  explicit FakeApiClient(Handler handler = [](const ApiRequest&) { return ApiResponse{.status = 200}; })
      : handler_(std::move(handler)) {}

  std::vector<ApiRequest> GetRequests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 protected:
  ApiResponse SendRequestOnce(const ApiRequest& request) override {
    const std::scoped_lock lock(mutex_);
    requests_.push_back(request);
    return handler_(request);
  }

 private:
  const Handler handler_;
  mutable std::mutex mutex_;
  std::vector<ApiRequest> requests_;
};

}  // namespace usher::test
