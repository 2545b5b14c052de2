#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace usher {

// The views are valid until the response is complete.
struct HttpRequest {
  std::string_view method;
  std::string_view path;
  std::string_view query;
  std::string_view content_type;
  std::string_view body;
};

// The thread pool that runs a deferred response.
enum class ThreadPool {
  kBlockingIo,    // Several threads, for work that waits for I/O.
  kLargeRequest,  // One thread, for work that needs much memory.
};

struct HttpResponse {
  using Callback = std::move_only_function<void(HttpResponse&&)>;

  static HttpResponse MakeText(int status, std::string text) {
    return {.status = status, .content_type = "text/plain; charset=utf-8", .body = std::move(text += '\n')};
  }
  static HttpResponse MakeJson(std::string json) {
    return {.content_type = "application/json", .body = std::move(json)};
  }

  int status = 200;
  std::string_view content_type;
  std::string body;
  // If set, the server calls this on `thread_pool` to get the response, which may be deferred again.
  std::move_only_function<HttpResponse()> deferred;
  ThreadPool thread_pool = ThreadPool::kBlockingIo;
  // If set, the server calls this and waits, without a thread, until any thread passes the response to the
  // callback.
  std::move_only_function<void(Callback)> asynchronous;
};

// Called on the serving threads, so it must not block. An exception becomes a 500 response.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;
// Like HttpHandler, for a request whose body exceeds the limit that `limit_message` names. The request holds
// only a prefix of the body. Returns nullopt for the default response, 413.
using OversizedRequestHandler =
    std::function<std::optional<HttpResponse>(const HttpRequest&, std::string_view limit_message)>;

}  // namespace usher
