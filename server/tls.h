#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "certs/issuer.h"

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming)
}

namespace usher {

// Client certificate requirements. Any client is accepted if `ca_bundle` is empty.
struct ClientAuth {
  std::string ca_bundle;                   // PEM.
  std::vector<std::string> allowed_names;  // Common names or DNS names; empty accepts any name.
};

// The TLS configuration of new connections. Copies share one configuration. Thread-safe.
class ServerTls {
 public:
  // The constructor and both overloads throw if the argument is invalid, and then change nothing.
  ServerTls(const KeyPair& pair) { Configure(pair); }
  void Configure(const KeyPair& pair);
  void Configure(const ClientAuth& clients);

  std::shared_ptr<boost::asio::ssl::context> GetContext() const;

 private:
  struct State {
    std::mutex mutex;
    KeyPair pair;
    ClientAuth clients;
    std::shared_ptr<boost::asio::ssl::context> context;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace usher
