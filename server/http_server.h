#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <prometheus/registry.h>

#include "server/http.h"
#include "server/limits.h"
#include "server/tls.h"

namespace usher {

class CallerFilter;

struct ListenAddress {
  // Parses `text` as HOST:PORT, [IPV6]:PORT, or :PORT for all addresses. Throws std::invalid_argument
  // otherwise.
  static ListenAddress Parse(std::string_view text);

  std::string host;
  uint16_t port = 0;  // 0 selects a free port.
};

// An HTTP/1.1 server with keep-alive and optional TLS. Each connection is a coroutine on one thread.
class HttpServer {
 public:
  static constexpr size_t kDefaultMaxConnections = 384;

  struct Options {
    ListenAddress address;
    std::optional<ServerTls> tls;
    unsigned thread_count = 1;
    unsigned blocking_thread_count = 0;       // If 0, the handler must not defer.
    size_t max_body_bytes = kLargeBodyBytes;  // Of one request.
    // Above this count, a new connection replaces a stalled or idle one, or waits.
    size_t max_connections = kDefaultMaxConnections;
    prometheus::Registry* registry = nullptr;
    OversizedRequestHandler oversized_handler;  // May be empty.
    CallerFilter* caller_filter = nullptr;      // If nullptr, every peer is allowed.
  };

  // Starts serving. Throws if it cannot listen on `options.address`.
  HttpServer(const Options& options, HttpHandler handler);
  // Stops accepting, closes idle connections, and waits for the requests in flight.
  ~HttpServer();

  // Adds `Connection: close` to all later responses, so that clients move to another replica.
  void Drain();

  uint16_t GetPort() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace usher
