#include "cluster/proxy.h"

#include <algorithm>
#include <stdexcept>

#include <arpa/inet.h>
#include <boost/url/pct_string_view.hpp>
#include <fmt/core.h>

#include "base/base64.h"
#include "base/text.h"
#include "cluster/api_client.h"

namespace usher {
namespace {

constexpr size_t kMaxProxyHeaderBytes = size_t{64} << 10;

// Returns the 4 or 16 bytes of the IP address `text`, or "" if it is not one. An IPv4-mapped address has 4.
std::string ParseIpBytes(std::string_view text) {
  const std::string terminated(text);
  in6_addr address{};
  const auto* bytes = reinterpret_cast<const char*>(&address);
  if (inet_pton(AF_INET, terminated.c_str(), &address) == 1) return {bytes, 4};
  if (inet_pton(AF_INET6, terminated.c_str(), &address) != 1) return {};
  return IN6_IS_ADDR_V4MAPPED(&address) ? std::string(bytes + 12, 4) : std::string(bytes, 16);
}

// Returns whether the bytes `address` are in the range `cidr`.
bool MatchesCidr(const std::string& address, std::string_view cidr) {
  const size_t slash = cidr.find('/');
  const std::string network = ParseIpBytes(cidr.substr(0, slash));
  const int bit_count = ParseInt32(cidr.substr(slash + 1)).value_or(-1);
  if (address.empty() || network.size() != address.size() || bit_count < 0 ||
      bit_count > 8 * std::ssize(address))
    return false;
  for (int bit = 0; bit < bit_count; ++bit) {
    if (((address[bit / 8] ^ network[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

bool MatchesNoProxyEntry(const HttpsUrl& server, const std::string& address, std::string_view entry) {
  if (entry == "*") return true;
  if (entry.contains('/')) return MatchesCidr(address, entry);
  if (const size_t colon = entry.rfind(':'); entry.contains("]:") || std::ranges::count(entry, ':') == 1) {
    if (colon + 1 != entry.size() && entry.substr(colon + 1) != server.port) return false;
    entry = entry.substr(0, colon);
    if (entry.starts_with('[') && entry.ends_with(']')) entry = entry.substr(1, entry.size() - 2);
  }
  if (!address.empty()) return ParseIpBytes(entry) == address;
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  const std::string host = ToLowercase(server.host);
  if (entry.starts_with('.')) return host.ends_with(entry);
  return !entry.empty() && ("." + host).ends_with("." + std::string(entry));
}

void OpenHttpTunnel(const Proxy& proxy, const HttpsUrl& server, const Proxy::Stream& stream) {
  const std::string host = server.host.contains(':') ? "[" + server.host + "]" : server.host;
  std::string request = fmt::format("CONNECT {0}:{1} HTTP/1.1\r\nHost: {0}:{1}\r\nUser-Agent: usher\r\n",
                                    EscapeControlCharacters(host), server.port);
  if (!proxy.username.empty() || !proxy.password.empty())
    request += "Proxy-Authorization: Basic " + EncodeBase64(proxy.username + ":" + proxy.password) + "\r\n";
  stream.write_bytes(request + "\r\n");
  // Reads single bytes, because whatever follows the header belongs to the tunnel.
  std::string header;
  while (!header.ends_with("\n\r\n") && !header.ends_with("\n\n")) {
    if (header.size() == kMaxProxyHeaderBytes) throw ApiError("the response header exceeds 64 KiB");
    header += stream.read_bytes(1);
  }
  const bool is_http = header.starts_with("HTTP/1.") && header.size() > 12;
  const int status = is_http ? ParseInt32(header.substr(9, 3)).value_or(0) : 0;
  if (status == 0) throw ApiError("the response is not HTTP; check the scheme of the proxy URL");
  if (status / 100 == 2) return;
  throw ApiError(fmt::format("CONNECT {}:{} returned HTTP {}{}", host, server.port, status,
                             status == 407 ? "; check USER:PASSWORD in the proxy URL" : ""));
}

std::string PrependSocksLength(const std::string& text) {
  if (text.size() > 255) throw ApiError("a SOCKS5 host name, username or password exceeds 255 bytes");
  return static_cast<char>(text.size()) + text;
}

// RFC 1928, with the authentication of RFC 1929.
void OpenSocksTunnel(const Proxy& proxy, const HttpsUrl& server, const Proxy::Stream& stream) {
  constexpr char kVersion = 5, kNoAuthentication = 0, kPasswordMethod = 2, kPasswordVersion = 1, kConnect = 1;
  constexpr char kIpv4 = 1, kDomainName = 3, kIpv6 = 4;
  std::string methods = {kNoAuthentication};
  if (!proxy.username.empty()) methods += kPasswordMethod;
  stream.write_bytes(kVersion + PrependSocksLength(methods));
  const std::string choice = stream.read_bytes(2);
  if (choice[0] != kVersion) throw ApiError("the response is not SOCKS5; check the scheme of the proxy URL");
  bool is_authenticated = methods.contains(choice[1]);
  if (is_authenticated && choice[1] == kPasswordMethod) {
    stream.write_bytes(kPasswordVersion + PrependSocksLength(proxy.username) +
                       PrependSocksLength(proxy.password));
    is_authenticated = stream.read_bytes(2)[1] == 0;
  }
  if (!is_authenticated) throw ApiError("authentication failed; check USER:PASSWORD in the proxy URL");

  const std::string address = ParseIpBytes(server.host);
  const int port = ParseInt32(server.port).value_or(0);
  std::string request = {kVersion, kConnect, 0};
  request += address.empty() ? kDomainName + PrependSocksLength(server.host)
                             : (address.size() == 4 ? kIpv4 : kIpv6) + address;
  stream.write_bytes(request + static_cast<char>(port >> 8) + static_cast<char>(port));
  const std::string reply = stream.read_bytes(4);
  if (reply[1] != 0) {
    throw ApiError(fmt::format("cannot connect to {}: SOCKS5 reply code {}", server.authority,
                               static_cast<unsigned char>(reply[1])));
  }
  // Discards the bound address and port.
  size_t address_bytes = reply[3] == kIpv4 ? 4 : 16;
  if (reply[3] == kDomainName) address_bytes = static_cast<unsigned char>(stream.read_bytes(1)[0]);
  stream.read_bytes(address_bytes + 2);
}

}  // namespace

Proxy Proxy::ParseUrl(std::string_view text) try {
  Proxy proxy{.port = "80"};
  if (const size_t scheme_end = text.find("://"); scheme_end != std::string_view::npos) {
    const std::string name = ToLowercase(text.substr(0, scheme_end));
    text.remove_prefix(scheme_end + 3);
    if (name == "https") {
      proxy = {.scheme = Scheme::kHttps, .port = "443"};
    } else if (name == "socks5" || name == "socks5h") {
      proxy = {.scheme = Scheme::kSocks5, .port = "1080"};
    } else if (name != "http") {
      throw std::invalid_argument("unknown scheme");
    }
  }
  // Splits at the last "@", so that no part of an unescaped password is taken for the host and logged.
  if (const size_t at = text.rfind('@'); at != std::string_view::npos) {
    const size_t colon = std::min(text.find(':'), at);
    proxy.username = boost::urls::pct_string_view(text.substr(0, colon)).decode();
    if (colon < at)
      proxy.password = boost::urls::pct_string_view(text.substr(colon + 1, at - colon - 1)).decode();
    text.remove_prefix(at + 1);
  }
  const HttpsUrl url = HttpsUrl::ParseUrl("https://" + std::string(text));
  proxy.host = url.host;
  if (url.authority.ends_with(":" + url.port)) proxy.port = url.port;
  return proxy;
} catch (const std::exception&) {
  // Replaces the original message, which may quote the URL.
  throw std::invalid_argument(
      "proxy-url or HTTPS_PROXY must have the form SCHEME://[USER:PASSWORD@]HOST[:PORT], with the scheme "
      "http, "
      "https or socks5 and percent-encoded credentials");
}

void Proxy::OpenTunnel(const HttpsUrl& server, const Stream& stream) const {
  (scheme == Scheme::kSocks5 ? OpenSocksTunnel : OpenHttpTunnel)(*this, server, stream);
}

bool ShouldBypassProxy(const HttpsUrl& server, std::string_view no_proxy) {
  const std::string address = ParseIpBytes(server.host);
  if (server.host == "localhost" || MatchesCidr(address, "127.0.0.0/8") || MatchesCidr(address, "::1/128"))
    return true;
  return std::ranges::any_of(SplitString(no_proxy, ','), [&](std::string_view entry) {
    return MatchesNoProxyEntry(server, address, ToLowercase(TrimWhitespace(entry)));
  });
}

}  // namespace usher
