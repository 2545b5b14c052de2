#include "server/http_server.h"

#include <thread>

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "server/worker.h"

namespace usher {
namespace {

using namespace server_internal;
using asio::ip::tcp;
using Acceptor = asio::basic_socket_acceptor<tcp, Executor>;

Acceptor Listen(const Executor& executor, const ListenAddress& address) {
  try {
    Acceptor acceptor(executor);
    tcp::endpoint endpoint(tcp::v6(), address.port);
    if (address.host.empty()) {
      error_code no_ipv6;
      std::ignore = acceptor.open(tcp::v6(), no_ipv6);
      if (no_ipv6) endpoint = {tcp::v4(), address.port};
      if (!no_ipv6) acceptor.set_option(asio::ip::v6_only(false));
    } else {
      endpoint = *tcp::resolver(executor)
                      .resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service)
                      .begin();
    }
    if (!acceptor.is_open()) acceptor.open(endpoint.protocol());
    acceptor.set_option(Acceptor::reuse_address(true));
    acceptor.bind(endpoint);
    acceptor.listen();
    return acceptor;
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(
        fmt::format("cannot listen on {}:{}: {}", address.host, address.port, error.code().message()));
  }
}

// Returns `connections`, limited to half of RLIMIT_NOFILE. The rest is for watches, probes and files.
size_t ClampToDescriptorLimit(size_t connections) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::min<size_t>(connections, limit.rlim_cur / 2);
}

}  // namespace

class HttpServer::Impl {
 public:
  Impl(const Options& options, HttpHandler handler)
      : server_{.handler = std::move(handler),
                .oversized_handler = options.oversized_handler,
                .max_body_bytes = options.max_body_bytes,
                .max_connections = ClampToDescriptorLimit(options.max_connections),
                .tls = options.tls,
                .caller_filter = options.caller_filter,
                .metrics = ServerMetrics(options.registry != nullptr ? *options.registry : unused_registry_)},
        acceptor_(Listen(accept_context_.get_executor(), options.address)),
        port_(acceptor_.local_endpoint().port()) {
    if (options.blocking_thread_count > 0) {
      server_.blocking_pool.emplace(options.blocking_thread_count);
      server_.large_request_pool.emplace(1);
    }
    for (unsigned i = 0; i < options.thread_count; ++i) workers_.emplace_back(server_);
    asio::co_spawn(accept_context_.get_executor(), Accept(), LogFailure);
    accept_thread_ = std::jthread([this] { accept_context_.run(); });
  }

  void Drain() { server_.draining = true; }

  void Stop() {
    asio::post(accept_context_, [this] { acceptor_.close(); });
    accept_thread_.join();
    Drain();
    server_.stopping = true;
    for (Worker& worker : workers_) worker.Wake();
    for (Worker& worker : workers_) worker.Join();
    if (server_.blocking_pool) server_.blocking_pool->join();
    if (server_.large_request_pool) server_.large_request_pool->join();
  }

  uint16_t GetPort() const { return port_; }

 private:
  Task<> Accept() {
    Clock::time_point next_warning;
    while (acceptor_.is_open()) {
      workers_.splice(workers_.end(), workers_, workers_.begin());
      Socket socket(workers_.front().GetExecutor());
      const auto [error] = co_await acceptor_.async_accept(socket, kAwait);
      if (!error) {
        while (server_.connections >= server_.max_connections && acceptor_.is_open())
          co_await FreeConnectionSlot();
        workers_.front().AddConnection(std::move(socket));
      } else if (acceptor_.is_open()) {
        // The usual cause is file descriptor exhaustion.
        server_.metrics.failed_accepts.Increment();
        if (Clock::now() >= next_warning) {
          spdlog::warn("cannot accept a connection: {}", error.message());
          next_warning = Clock::now() + std::chrono::seconds(10);
        }
        co_await FreeConnectionSlot();
      }
    }
  }

  Task<> FreeConnectionSlot() {
    for (Worker& worker : workers_) worker.FreeConnectionSlot();
    Timer pause(accept_context_.get_executor(), std::chrono::milliseconds(2));
    co_await pause.async_wait(kAwait);
  }

  prometheus::Registry unused_registry_;
  ServerContext server_;
  std::list<Worker> workers_;
  asio::io_context accept_context_{1};
  Acceptor acceptor_;
  uint16_t port_;
  std::jthread accept_thread_;
};

HttpServer::HttpServer(const Options& options, HttpHandler handler)
    : impl_(std::make_unique<Impl>(options, std::move(handler))) {}

// NOLINTNEXTLINE(bugprone-exception-escape): a failure to join a thread terminates the process.
HttpServer::~HttpServer() { impl_->Stop(); }

void HttpServer::Drain() { impl_->Drain(); }

uint16_t HttpServer::GetPort() const { return impl_->GetPort(); }

}  // namespace usher
