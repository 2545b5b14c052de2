#pragma once

// The state that all connections share. Includes Asio, so only http_server.cc includes this header.

#include <atomic>
#include <chrono>
#include <optional>
#include <tuple>
#include <utility>

#include <boost/asio.hpp>
#include <boost/asio/ssl.hpp>

#include "server/body_budget.h"
#include "server/caller_filter.h"
#include "server/http.h"
#include "server/limits.h"
#include "server/server_metrics.h"
#include "server/tls.h"

namespace usher::server_internal {

namespace asio = boost::asio;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
// A concrete executor type avoids copying and comparing the type-erased default in every operation.
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using TlsStream = asio::ssl::stream<Socket&>;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;
template <class T = void>
using Task = asio::awaitable<T, Executor>;
// co_await returns a tuple whose first element is the error.
inline constexpr asio::as_tuple_t<asio::use_awaitable_t<Executor>> kAwait;

struct ServerContext {
  HttpHandler handler;
  OversizedRequestHandler oversized_handler;
  size_t max_body_bytes;
  size_t max_connections;
  std::optional<ServerTls> tls;
  CallerFilter* caller_filter;
  ServerMetrics metrics;
  BodyBudget budget;
  std::optional<asio::thread_pool> blocking_pool;
  std::optional<asio::thread_pool> large_request_pool;
  std::atomic<size_t> connections = 0;
  std::atomic<bool> draining = false;
  std::atomic<bool> stopping = false;
};

// A socket and its timeout. One watchdog sweep per second costs much less than a timer for each operation.
struct ConnectionState {
  void SetTimeout(Clock::duration time) {
    wait_start = Clock::now();
    deadline = wait_start + time;
  }
  // Disables the timeout while the server, not the peer, is working. The maximum is only compared, never
  // awaited.
  void ClearTimeout() { wait_start = deadline = Clock::time_point::max(); }
  void Close() {
    error_code ignored;
    std::ignore = socket.close(ignored);
  }

  Socket socket;
  Clock::time_point wait_start = Clock::now();
  Clock::time_point deadline = wait_start + kTransferTimeout;
  bool is_idle = true;                                 // No request is in flight.
  bool has_succeeded = false;                          // At least one response had status 200.
  std::shared_ptr<const CallerFilter::Caller> caller;  // nullptr if the peer is not checked.
};

}  // namespace usher::server_internal
