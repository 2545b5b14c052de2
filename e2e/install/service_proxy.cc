#include "e2e/install/service_proxy.h"

#include <array>
#include <thread>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

namespace usher::test {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

asio::awaitable<void> CopyUntilClosed(std::shared_ptr<tcp::socket> source,
                                      std::shared_ptr<tcp::socket> destination) {
  try {
    for (std::array<char, 16384> buffer{};;) {
      const size_t size = co_await source->async_read_some(asio::buffer(buffer), asio::use_awaitable);
      co_await asio::async_write(*destination, asio::buffer(buffer, size), asio::use_awaitable);
    }
  } catch (const boost::system::system_error&) {
    destination->close();
  }
}

asio::awaitable<void> AcceptConnections(tcp::acceptor acceptor, const std::atomic<uint16_t>* backend_port) {
  for (;;) {
    const auto client = std::make_shared<tcp::socket>(co_await acceptor.async_accept(asio::use_awaitable));
    const auto backend = std::make_shared<tcp::socket>(acceptor.get_executor());
    try {
      backend->connect({asio::ip::address_v4::loopback(), backend_port->load()});
    } catch (const boost::system::system_error&) {
      continue;  // No replica is running, so the client's connection is closed.
    }
    asio::co_spawn(acceptor.get_executor(), CopyUntilClosed(client, backend), asio::detached);
    asio::co_spawn(acceptor.get_executor(), CopyUntilClosed(backend, client), asio::detached);
  }
}

}  // namespace

struct ServiceProxy::State {
  asio::io_context context;
  std::jthread thread;
};

ServiceProxy::ServiceProxy(const std::string& cluster_ip, uint16_t port,
                           const std::atomic<uint16_t>& backend_port)
    : state_(std::make_unique<State>()) {
  tcp::acceptor acceptor(state_->context, {asio::ip::make_address(cluster_ip), port});
  asio::co_spawn(state_->context, AcceptConnections(std::move(acceptor), &backend_port), asio::detached);
  state_->thread = std::jthread([&context = state_->context] { context.run(); });
}

ServiceProxy::~ServiceProxy() { state_->context.stop(); }

}  // namespace usher::test
