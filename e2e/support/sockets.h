#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "certs/issuer.h"

struct ssl_st;

// Blocking loopback sockets, for peers that violate the protocol in ways that an HTTP library does not allow.
namespace usher::test {

class TestSocket {
 public:
  // Connects from the source address 127.0.0.`source_host`. Throws if the connection is refused.
  static TestSocket ConnectToPort(uint16_t port, uint8_t source_host = 1);
  explicit TestSocket(int fd);

  // Returns whether the TLS handshake succeeded. Unless `ca_bundle` is empty, verifies the server certificate
  // against it for 127.0.0.1. `key_pair` is an optional client certificate.
  bool PerformClientHandshake(const std::string& ca_bundle = "", const KeyPair* key_pair = nullptr);
  bool PerformServerHandshake(const KeyPair& key_pair);
  std::string GetServerCertificate() const;

  bool SendBytes(std::string_view bytes);
  // Returns the next bytes that arrive, or "" if the peer closed the connection.
  std::string ReceiveBytes();
  // Returns one HTTP message: the header and Content-Length bytes of body. Returns "" if the peer closed the
  // connection.
  std::string ReceiveMessage();

  int GetDescriptor() const { return *fd_; }

 private:
  std::shared_ptr<int> fd_;
  std::shared_ptr<ssl_st> tls_;
};

// Runs `handle_connection` on a new thread for each connection.
class TcpListener {
 public:
  explicit TcpListener(std::function<void(TestSocket&, const std::stop_token&)> handle_connection);

  uint16_t GetPort() const { return port_; }

 private:
  uint16_t port_;
  TestSocket socket_;
  std::jthread accept_thread_;
};

// Copies bytes between `first` and `second` until either is closed or `stop` is requested.
void RelayBytes(TestSocket& first, TestSocket& second, const std::stop_token& stop);

// Returns whether `fd` becomes readable, or reaches end of file, within 100 ms.
bool PollReadable(int fd);

// Returns the header of a POST to /mutate with a Content-Length of `body_bytes`.
std::string MakeMutateHeader(size_t body_bytes);

}  // namespace usher::test
