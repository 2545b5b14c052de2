#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cluster/url.h"

namespace usher {

// A proxy for TCP connections. No error message contains its credentials.
struct Proxy {
  enum class Scheme { kHttp, kHttps, kSocks5 };

  // Blocking I/O on the connection to the proxy. Both functions throw on failure.
  struct Stream {
    std::function<void(std::string_view bytes)> write_bytes;
    std::function<std::string(size_t byte_count)> read_bytes;
  };

  // Throws std::invalid_argument unless `text` is [SCHEME://][USER[:PASSWORD]@]HOST[:PORT].
  static Proxy ParseUrl(std::string_view text);

  // Asks the proxy to connect `stream` to `server`, whose name the proxy resolves. Throws ApiError on
  // refusal.
  void OpenTunnel(const HttpsUrl& server, const Stream& stream) const;

  Scheme scheme = Scheme::kHttp;
  std::string host;
  std::string port;
  std::string username;
  std::string password;
};

// Returns whether `server` is a loopback address or matches `no_proxy`, by Go's rules for $NO_PROXY.
bool ShouldBypassProxy(const HttpsUrl& server, std::string_view no_proxy);

}  // namespace usher
