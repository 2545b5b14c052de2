#include "e2e/support/sockets.h"

#include <array>
#include <future>
#include <list>
#include <system_error>

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <unistd.h>

#include "certs/openssl.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

int CreateTcpSocket() { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

void CallWithLoopbackAddress(int (*socket_function)(int, const sockaddr*, socklen_t),
                             const TestSocket& connection_socket, uint16_t port, uint8_t host = 1) {
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK - 1 + host)}};
  if (socket_function(connection_socket.GetDescriptor(), reinterpret_cast<const sockaddr*>(&address),
                      sizeof address) != 0)
    throw std::system_error(errno, std::generic_category(), fmt::format("port {}", port));
}

std::shared_ptr<X509> ReadX509(const std::shared_ptr<BIO>& pem) {
  return {PEM_read_bio_X509(pem.get(), nullptr, nullptr, nullptr), X509_free};
}

std::shared_ptr<SSL> CreateTlsSession(int fd, const KeyPair* key_pair) {
  static const auto kContext = openssl::TakeOwnership(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  auto tls = openssl::TakeOwnership(SSL_new(kContext.get()), SSL_free);
  SSL_set_fd(tls.get(), fd);
  if (key_pair != nullptr) {
    openssl::CheckSuccess(
        SSL_use_certificate(tls.get(), ReadX509(openssl::CreateMemoryBio(key_pair->certificate)).get()) ==
            1 &&
        SSL_use_PrivateKey(tls.get(), openssl::ReadPrivateKey(key_pair->key).get()) == 1);
  }
  return tls;
}

// Returns whether `result` is a success. Clears OpenSSL's error queue, which this thread's next connection
// would otherwise read.
bool CheckTlsResult(int result) {
  ERR_clear_error();
  return result > 0;
}

}  // namespace

TestSocket::TestSocket(int fd)
    : fd_(new int(fd), [](const int* descriptor) {
        close(*descriptor);
        delete descriptor;
      }) {
  const timeval timeout{.tv_sec = 60};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(fd, SOL_SOCKET, option, &timeout, sizeof timeout);
  const int enabled = 1;
  setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
}

TestSocket TestSocket::ConnectToPort(uint16_t port, uint8_t source_host) {
  TestSocket connection_socket(CreateTcpSocket());
  if (source_host != 1) CallWithLoopbackAddress(bind, connection_socket, 0, source_host);
  CallWithLoopbackAddress(connect, connection_socket, port);
  return connection_socket;
}

bool TestSocket::PerformClientHandshake(const std::string& ca_bundle, const KeyPair* key_pair) {
  tls_ = CreateTlsSession(GetDescriptor(), key_pair);
  if (!ca_bundle.empty()) {
    const auto store = openssl::TakeOwnership(X509_STORE_new(), X509_STORE_free);
    const auto pem = openssl::CreateMemoryBio(ca_bundle);
    while (const auto certificate = ReadX509(pem)) X509_STORE_add_cert(store.get(), certificate.get());
    SSL_set1_verify_cert_store(tls_.get(), store.get());
    SSL_set1_host(tls_.get(), "127.0.0.1");
    SSL_set_verify(tls_.get(), SSL_VERIFY_PEER, nullptr);
  }
  return CheckTlsResult(SSL_connect(tls_.get()));
}

bool TestSocket::PerformServerHandshake(const KeyPair& key_pair) {
  tls_ = CreateTlsSession(GetDescriptor(), &key_pair);
  return CheckTlsResult(SSL_accept(tls_.get()));
}

std::string TestSocket::GetServerCertificate() const {
  return openssl::WritePem(
      [this](BIO* out) { return PEM_write_bio_X509(out, SSL_get0_peer_certificate(tls_.get())); });
}

bool TestSocket::SendBytes(std::string_view bytes) {
  if (tls_ == nullptr)
    return send(GetDescriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  return CheckTlsResult(SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size())));
}

std::string TestSocket::ReceiveBytes() {
  std::array<char, 16384> buffer{};  // The maximum size of a TLS record.
  const int size = tls_ == nullptr ? static_cast<int>(read(GetDescriptor(), buffer.data(), buffer.size()))
                                   : SSL_read(tls_.get(), buffer.data(), buffer.size());
  return CheckTlsResult(size) ? std::string(buffer.data(), size) : "";
}

std::string TestSocket::ReceiveMessage() {
  constexpr std::string_view kLengthField = "Content-Length: ";
  std::string message;
  while (true) {
    const std::string bytes = ReceiveBytes();
    if (bytes.empty()) return "";
    message += bytes;
    const size_t header_end = message.find("\r\n\r\n");
    if (header_end == std::string::npos) continue;
    const size_t length_offset = message.find(kLengthField);
    const size_t body_bytes =
        length_offset < header_end ? std::stoul(message.substr(length_offset + kLengthField.size(), 20)) : 0;
    if (message.size() >= header_end + 4 + body_bytes) return message;
  }
}

TcpListener::TcpListener(std::function<void(TestSocket&, const std::stop_token&)> handle_connection)
    : port_(FindFreePort()), socket_(CreateTcpSocket()) {
  CallWithLoopbackAddress(bind, socket_, port_);
  listen(socket_.GetDescriptor(), SOMAXCONN);
  accept_thread_ =
      std::jthread([this, handle_connection = std::move(handle_connection)](const std::stop_token& stop) {
        std::list<std::future<void>> connections;
        while (!stop.stop_requested()) {
          connections.remove_if([](const auto& task) {
            return task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
          });
          if (!PollReadable(socket_.GetDescriptor())) continue;
          TestSocket connection_socket(accept4(socket_.GetDescriptor(), nullptr, nullptr, SOCK_CLOEXEC));
          connections.push_back(std::async(std::launch::async, [&, connection_socket]() mutable {
            try {
              handle_connection(connection_socket, stop);
            } catch (const std::exception& error) {
              fmt::print("closing a connection on port {}: {}\n", port_, error.what());
            }
            shutdown(connection_socket.GetDescriptor(), SHUT_RDWR);
          }));
        }
      });
}

void RelayBytes(TestSocket& first, TestSocket& second, const std::stop_token& stop) {
  std::array<pollfd, 2> descriptors = {
      {{.fd = first.GetDescriptor(), .events = POLLIN}, {.fd = second.GetDescriptor(), .events = POLLIN}}};
  while (!stop.stop_requested()) {
    if (poll(descriptors.data(), descriptors.size(), 100) <= 0) continue;
    const bool is_from_first = descriptors[0].revents != 0;
    const std::string bytes = (is_from_first ? first : second).ReceiveBytes();
    if (bytes.empty() || !(is_from_first ? second : first).SendBytes(bytes)) return;
  }
}

bool PollReadable(int fd) {
  pollfd poller{.fd = fd, .events = POLLIN};
  return poll(&poller, 1, 100) > 0;
}

std::string MakeMutateHeader(size_t body_bytes) {
  return fmt::format(
      "POST /mutate HTTP/1.1\r\nHost: usher\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n",
      body_bytes);
}

}  // namespace usher::test
