#pragma once

// Includes Beast, so only http_server.cc includes this header.

#include <optional>
#include <utility>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fmt/core.h>

#include "server/server_context.h"

namespace usher::server_internal {

namespace http = boost::beast::http;

template <class Call>
HttpResponse CatchAsResponse(Call&& call) {
  try {
    return call();
  } catch (const std::exception& error) {
    return HttpResponse::MakeText(500, error.what());
  }
}

template <class Stream>
class Connection {
 public:
  Connection(Stream& stream, ConnectionState& state, ServerContext& server)
      : stream_(stream), state_(state), server_(server) {
    buffer_.reserve(kReadBytes);
  }

  Task<> Serve() {
    for (bool keep_alive = true; keep_alive;) {
      state_.is_idle = true;
      state_.SetTimeout(kIdleTimeout);
      BodyBudget::Reservation reservation(server_.budget);
      Parser parser;
      parser.body_limit(server_.max_body_bytes);
      error_code error = std::get<0>(co_await http::async_read_header(stream_, buffer_, parser, kAwait));
      state_.is_idle = false;
      state_.SetTimeout(kTransferTimeout);
      if (!error && !parser.is_done()) error = co_await ReadBody(parser, reservation);

      std::optional<HttpResponse> response;
      if (error == http::error::body_limit) response = co_await HandleOversized(parser);
      if (!response) response = error ? Reject(error) : Handle(parser.get());
      if (!response) co_return;
      while (response->deferred || response->asynchronous) response = co_await Defer(*response);

      // Frees the request body, so that a slow reader holds only one copy of its response.
      std::string().swap(parser.get().body());
      if (!reservation.Resize(response->body.size())) {
        response = Reject(asio::error::no_buffer_space);
        reservation.Resize(0);
      }
      state_.has_succeeded |= response->status == 200;
      keep_alive = !error && parser.keep_alive() && !server_.draining;
      const std::string bytes = Serialize(*response, parser.get().method() != http::verb::head, keep_alive);
      response.reset();
      state_.SetTimeout(kTransferTimeout);
      if (std::get<0>(co_await asio::async_write(stream_, asio::buffer(bytes), kAwait))) co_return;
      if (error) co_await DiscardInput();
    }
  }

 private:
  using Parser = http::request_parser<http::string_body>;
  // The size of one TLS record.
  static constexpr size_t kReadBytes = size_t{16} * 1024;

  // Returns Content-Length, or for a chunked body the upper bound of its current size class.
  size_t GetExpectedBodySize(const Parser& parser) const {
    const size_t size = parser.get().body().size();
    const size_t max_size = size > kMediumBodyBytes ? server_.max_body_bytes : kMediumBodyBytes;
    return parser.content_length().value_or(size > kSmallBodyBytes ? max_size : 0);
  }

  Task<error_code> ReadBody(Parser& parser, BodyBudget::Reservation& reservation) {
    parser.eager(true);
    bool must_send_continue = boost::beast::iequals(parser.get()[http::field::expect], "100-continue");
    error_code error;
    while (!error && !parser.is_done()) {
      const size_t size = GetExpectedBodySize(parser);
      if (!reservation.Resize(size)) {
        if (!co_await AwaitBudget(reservation, size)) co_return asio::error::no_buffer_space;
      }
      parser.get().body().reserve(size);
      if (std::exchange(must_send_continue, false)) {
        co_await asio::async_write(stream_, asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")),
                                   kAwait);
      }
      // Parses the bytes that arrived with the header, which saves one event loop iteration.
      if (buffer_.size() > 0) {
        buffer_.consume(parser.put(buffer_.data(), error));
        if (error != http::error::need_more) continue;
      }
      error = std::get<0>(co_await http::async_read_some(stream_, buffer_, parser, kAwait));
    }
    co_return error;
  }

  Task<bool> AwaitBudget(BodyBudget::Reservation& reservation, size_t size) {
    Timer timer(state_.socket.get_executor());
    for (const auto deadline = Clock::now() + kBudgetTimeout;
         Clock::now() < deadline && state_.socket.is_open();) {
      timer.expires_after(std::chrono::milliseconds(10));
      co_await timer.async_wait(kAwait);
      if (reservation.Resize(size)) co_return true;
    }
    co_return false;
  }

  // Returns the response for `error`, or nullopt if the peer has disconnected.
  std::optional<HttpResponse> Reject(error_code error) const {
    std::optional<HttpResponse> response = MakeErrorResponse(error);
    if (response)
      server_.metrics.rejected_requests.Add({{"code", std::to_string(response->status)}}).Increment();
    return response;
  }

  std::optional<HttpResponse> MakeErrorResponse(error_code error) const {
    if (error == http::error::body_limit) return HttpResponse::MakeText(413, DescribeBodyLimit());
    if (error == http::error::header_limit)
      return HttpResponse::MakeText(431, "the header exceeds the limit of 8 KiB");
    if (error == asio::error::no_buffer_space)
      return HttpResponse::MakeText(500, "overloaded: the memory budget for request bodies is exhausted");
    const bool malformed = error.category() == make_error_code(http::error::bad_method).category();
    if (!malformed || error == http::error::end_of_stream) return std::nullopt;
    return HttpResponse::MakeText(400, "malformed HTTP: " + error.message());
  }

  static HttpRequest ToHttpRequest(const http::request<http::string_body>& message) {
    const std::string_view target = message.target();
    const size_t query_start = std::min(target.find('?'), target.size());
    return {.method = message.method_string(),
            .path = target.substr(0, query_start),
            .query = target.substr(std::min(query_start + 1, target.size())),
            .content_type = message[http::field::content_type],
            .body = message.body()};
  }

  HttpResponse Handle(const http::request<http::string_body>& message) const {
    return CatchAsResponse([&] { return server_.handler(ToHttpRequest(message)); });
  }

  std::string DescribeBodyLimit() const {
    return fmt::format("the body exceeds the limit of {} bytes", server_.max_body_bytes);
  }

  // Polls, because the watchdog would close the connection of a peer that sends no body, without a response.
  Task<> ReadBodyPrefix() {
    Timer timer(state_.socket.get_executor());
    error_code error;
    for (const auto deadline = Clock::now() + kBodyPrefixTimeout;
         !error && buffer_.size() < kBodyPrefixBytes && Clock::now() < deadline;) {
      if (state_.socket.available(error) == 0) {
        timer.expires_after(std::chrono::milliseconds(10));
        co_await timer.async_wait(kAwait);
        continue;
      }
      size_t byte_count = 0;
      std::tie(error, byte_count) = co_await stream_.async_read_some(buffer_.prepare(kReadBytes), kAwait);
      buffer_.commit(byte_count);
    }
  }

  Task<std::optional<HttpResponse>> HandleOversized(Parser& parser) {
    if (!server_.oversized_handler) co_return std::nullopt;
    // The parser has the prefix of a chunked body, but stops before the body if Content-Length is too large.
    if (!parser.is_header_done()) {
      co_await ReadBodyPrefix();
      parser.get().body().assign(static_cast<const char*>(buffer_.data().data()), buffer_.size());
    }
    co_return server_.oversized_handler(ToHttpRequest(parser.get()), DescribeBodyLimit());
  }

  Task<HttpResponse> Defer(HttpResponse& work) {
    asio::thread_pool& pool =
        work.thread_pool == ThreadPool::kLargeRequest ? *server_.large_request_pool : *server_.blocking_pool;
    state_.ClearTimeout();
    HttpResponse response;
    const auto start = [&](auto resume) {
      HttpResponse::Callback respond = [&response,
                                        work_guard = asio::make_work_guard(state_.socket.get_executor()),
                                        resume = std::move(resume)](HttpResponse&& result) mutable {
        response = std::move(result);
        asio::post(work_guard.get_executor(), std::move(resume));
      };

      if (work.asynchronous) return work.asynchronous(std::move(respond));
      asio::post(
          pool, [&work, respond = std::move(respond)]() mutable { respond(CatchAsResponse(work.deferred)); });
    };
    asio::use_awaitable_t<Executor> token;
    co_await asio::async_initiate<decltype(token), void()>(start, token);
    co_return response;
  }

  // Returns the header and the body in one buffer, so that they are sent in one TLS record and one system
  // call.
  static std::string Serialize(const HttpResponse& response, bool with_body, bool keep_alive) {
    std::string bytes;
    bytes.reserve(160 + response.body.size());
    bytes.append("HTTP/1.1 ").append(std::to_string(response.status)).append(" ");
    bytes.append(std::string_view(http::obsolete_reason(http::int_to_status(response.status))));
    bytes.append("\r\nContent-Type: ").append(response.content_type);
    bytes.append("\r\nContent-Length: ").append(std::to_string(response.body.size()));
    bytes.append(keep_alive ? "\r\n\r\n" : "\r\nConnection: close\r\n\r\n");
    if (with_body) bytes += response.body;
    return bytes;
  }

  // Reads until the peer closes. Closing with unread input would reset the connection before the client reads
  // the error response.
  Task<> DiscardInput() {
    state_.SetTimeout(kLingerTimeout);
    error_code error;
    std::ignore = state_.socket.shutdown(Socket::shutdown_send, error);
    buffer_.clear();
    while (!error)
      error = std::get<0>(co_await state_.socket.async_read_some(buffer_.prepare(kReadBytes), kAwait));
  }

  Stream& stream_;
  ConnectionState& state_;
  ServerContext& server_;
  // Bounded, because Beast does not limit the length of a chunk header.
  boost::beast::flat_buffer buffer_{2 * kReadBytes};
};

}  // namespace usher::server_internal
