#pragma once

// Includes Beast, so only http_server.cc includes this header.

#include <algorithm>
#include <list>
#include <thread>
#include <vector>

#include <spdlog/spdlog.h>

#include "server/connection.h"

namespace usher::server_internal {

inline void LogFailure(const std::exception_ptr& failure) {
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    spdlog::error("a connection failed: {}", error.what());
  }
}

// One serving thread and its connections. Thread-safe.
class Worker {
 public:
  explicit Worker(ServerContext& server) : server_(server) {
    asio::co_spawn(GetExecutor(), RunWatchdog(), LogFailure);
    thread_ = std::jthread([this] { io_.run(); });
  }

  Executor GetExecutor() { return io_.get_executor(); }

  void AddConnection(Socket socket) {
    ++server_.connections;
    server_.metrics.open_connections.Increment();
    asio::co_spawn(GetExecutor(), Serve(std::move(socket)), LogFailure);
  }

  void FreeConnectionSlot() {
    if (!shedding_.exchange(true)) asio::post(io_, [this] { ShedConnections(); });
  }

  void Wake() {
    asio::post(io_, [this] { watchdog_timer_.cancel(); });
  }

  void Join() { thread_.join(); }

 private:
  // Only a connection that has waited for its peer for this long is shed.
  static constexpr std::chrono::milliseconds kMinStallDuration{250};
  static constexpr size_t kMaxShedCount = 8;

  Task<> Serve(Socket socket) {
    const auto state = connections_.insert(connections_.end(), {std::move(socket)});
    const std::shared_ptr<void> cleanup(nullptr, [this, state](void*) {
      connections_.erase(state);
      --server_.connections;
      server_.metrics.open_connections.Decrement();
      if (server_.stopping) watchdog_timer_.cancel();
    });
    if (server_.caller_filter != nullptr) {
      co_await IdentifyCaller(*state);
      if (CloseIfRefused(*state)) co_return;
    }
    error_code ignored;
    std::ignore = state->socket.set_option(asio::ip::tcp::no_delay(true), ignored);
    if (!server_.tls) {
      Connection<Socket> connection(state->socket, *state, server_);
      co_return co_await connection.Serve();
    }
    const auto tls = server_.tls->GetContext();
    TlsStream stream(state->socket, *tls);
    // Asio sets this mode, in which OpenSSL frees its buffers after every record.
    SSL_clear_mode(stream.native_handle(), SSL_MODE_RELEASE_BUFFERS);
    if (const auto [error] = co_await stream.async_handshake(TlsStream::server, kAwait); error) {
      server_.metrics.failed_handshakes.Increment();
      spdlog::debug("a TLS handshake failed: {}", error.message());
      co_return;
    }
    Connection<TlsStream> connection(stream, *state, server_);
    co_await connection.Serve();
  }

  // Sets `state.caller`, and waits until it is no longer pending.
  Task<> IdentifyCaller(ConnectionState& state) {
    error_code error;
    asio::ip::address address = state.socket.remote_endpoint(error).address();
    if (error) co_return;
    if (address.is_v6() && address.to_v6().is_v4_mapped())
      address = asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
    state.caller = server_.caller_filter->GetCaller(address.to_string());
    Timer timer(GetExecutor());
    while (state.caller != nullptr && state.caller->IsPending()) {
      timer.expires_after(std::chrono::milliseconds(2));
      co_await timer.async_wait(kAwait);
    }
  }

  // Closes the connection `state` and returns true if it is open and its caller is refused.
  bool CloseIfRefused(ConnectionState& state) const {
    if (state.caller == nullptr || !state.caller->IsRefused() || !state.socket.is_open()) return false;
    server_.metrics.refused_connections.Increment();
    state.Close();
    return true;
  }

  // Closes connections that have timed out or whose caller is now refused, and idle ones during shutdown.
  // Returns after the last one has closed.
  Task<> RunWatchdog() {
    while (!server_.stopping || !connections_.empty()) {
      const Clock::time_point now = Clock::now();
      for (ConnectionState& state : connections_) {
        if (now > state.deadline || (state.is_idle && server_.stopping)) state.Close();
        CloseIfRefused(state);
      }
      watchdog_timer_.expires_after(std::chrono::seconds(1));
      co_await watchdog_timer_.async_wait(kAwait);
    }
  }

  // Closes the connections that have stalled longest. The API server may reuse a pooled connection at any
  // time and never retries, so pooled connections are closed only if they exceed 7/8 of all connections.
  void ShedConnections() {
    shedding_ = false;
    const auto is_pooled = [](const ConnectionState& state) { return state.is_idle && state.has_succeeded; };
    const size_t pooled = std::ranges::count_if(connections_, is_pooled);
    const bool keeps_pooled = pooled * 8 <= connections_.size() * 7;
    const Clock::time_point stalled_since = Clock::now() - kMinStallDuration;
    std::vector<ConnectionState*> stalled;
    for (ConnectionState& state : connections_) {
      if (state.socket.is_open() && state.wait_start < stalled_since && !(keeps_pooled && is_pooled(state)))
        stalled.push_back(&state);
    }
    std::ranges::sort(stalled, {}, &ConnectionState::wait_start);
    stalled.resize(std::min(stalled.size(), keeps_pooled ? kMaxShedCount : 1));
    for (ConnectionState* state : stalled) {
      state->Close();
      server_.metrics.shed_connections.Increment();
    }
  }

  ServerContext& server_;
  std::list<ConnectionState> connections_;
  std::atomic<bool> shedding_ = false;
  asio::io_context io_{1};
  Timer watchdog_timer_{io_.get_executor()};
  std::jthread thread_;
};

}  // namespace usher::server_internal
