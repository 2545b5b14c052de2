#include <atomic>

#include <fmt/core.h>

#include "base/base64.h"
#include "e2e/connections/connection_test.h"
#include "e2e/support/sockets.h"

namespace usher::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// 127.0.0.1 in a form that getaddrinfo resolves without DNS, but that is a host name under Go's proxy rules.
constexpr const char* kLoopbackAlias = "127.1";

// A proxy that requires the credentials ann:hunter/2, and connects only to `upstream_port` on loopback.
class TestProxy {
 public:
  TestProxy(std::string scheme, uint16_t upstream_port)
      : scheme_(std::move(scheme)), upstream_port_(upstream_port) {}

  std::string GetUrl(const std::string& password = "hunter%2F2") const {
    return fmt::format("{}://ann:{}@127.0.0.1:{}", scheme_, password, listener_.GetPort());
  }
  const std::string& GetCaCertificate() const { return ca_.certificate; }
  // Returns the number of tunnels since the previous call.
  int TakeTunnelCount() { return tunnel_count_.exchange(0); }

 private:
  bool AcceptHttpTunnel(TestSocket& client) const {
    if (scheme_ == "https" && !client.PerformServerHandshake(serving_pair_)) return false;
    const std::string header = client.ReceiveMessage();
    EXPECT_THAT(header,
                testing::ContainsRegex(fmt::format("^CONNECT 127.(0.0.)?1:{} HTTP/1.1", upstream_port_)));
    const bool is_authorized = header.contains("Proxy-Authorization: Basic " + EncodeBase64("ann:hunter/2"));
    return client.SendBytes(is_authorized ? "HTTP/1.1 200 OK\r\n\r\n" : "HTTP/1.1 407 Denied\r\n\r\n") &&
           is_authorized;
  }

  bool AcceptSocksTunnel(TestSocket& client) const {
    EXPECT_EQ(client.ReceiveBytes(), std::string({5, 2, 0, 2}));
    client.SendBytes("\5\2");
    const bool is_authorized = client.ReceiveBytes() == "\1\3ann\10hunter/2";
    if (!client.SendBytes(std::string{1, is_authorized ? '\0' : '\1'}) || !is_authorized) return false;
    const std::string port = {static_cast<char>(upstream_port_ >> 8), static_cast<char>(upstream_port_)};
    EXPECT_THAT(client.ReceiveBytes(), testing::AnyOf(std::string{5, 1, 0, 1, 127, 0, 0, 1} + port,
                                                      std::string{5, 1, 0, 3, 5} + kLoopbackAlias + port));
    return client.SendBytes(std::string{5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
  }

  const std::string scheme_;
  const uint16_t upstream_port_;
  const KeyPair ca_ = CreateCa();
  const KeyPair serving_pair_ = IssueServingCertificate(ca_, std::vector<std::string>{"127.0.0.1"});
  std::atomic<int> tunnel_count_ = 0;
  TcpListener listener_{[this](TestSocket& client, const std::stop_token& stop) {
    if (!(scheme_ == "socks5" ? AcceptSocksTunnel(client) : AcceptHttpTunnel(client))) return;
    ++tunnel_count_;
    TestSocket upstream = TestSocket::ConnectToPort(upstream_port_);
    RelayBytes(client, upstream, stop);
  }};
};

using Proxies = ConnectionTest;

TEST_F(Proxies, TunnelWithEachSchemeLikeKubectl) {
  for (const char* scheme : {"http", "https", "socks5"}) {
    SCOPED_TRACE(scheme);
    TestProxy proxy(scheme, GetControlPlane().GetPort());
    json patch = {{"proxy-url", proxy.GetUrl()}, {"certificate-authority", directory / "ca.crt"}};
    WriteFile(directory / "ca.crt", ReadFile(GetControlPlane().GetCaPath()) + proxy.GetCaCertificate());
    EXPECT_TRUE(CanKubectlConnect(patch));
    EXPECT_GT(proxy.TakeTunnelCount(), 0);
    // proxy-url overrides the environment, and applies to a loopback server.
    EXPECT_EQ(GetScanError(patch, {"HTTPS_PROXY=" + proxy.GetUrl("wrong"), "NO_PROXY=*"}), "");
    EXPECT_GT(proxy.TakeTunnelCount(), 0);

    patch["proxy-url"] = proxy.GetUrl("hunter3");
    EXPECT_THAT(GetScanError(patch),
                AllOf(HasSubstr("check USER:PASSWORD"), Not(HasSubstr("hunter")), Not(HasSubstr("ann:"))));
  }
}

TEST_F(Proxies, VerifyCertificateOfHttpsProxy) {
  const TestProxy proxy("https", GetControlPlane().GetPort());
  EXPECT_THAT(GetScanError({{"proxy-url", proxy.GetUrl()}}),
              testing::ContainsRegex("proxy 127.0.0.1:.*certificate verify failed"));
}

TEST_F(Proxies, FollowEnvironmentExceptForLoopbackAndNoProxy) {
  TestProxy proxy("socks5", GetControlPlane().GetPort());
  const std::string url = proxy.GetUrl();
  const struct {
    std::string host;
    Command environment;
    bool is_proxied;
  } cases[] = {{kLoopbackAlias, {"HTTPS_PROXY=" + url, "https_proxy=" + proxy.GetUrl("wrong")}, true},
               {kLoopbackAlias, {"https_proxy=" + url, "NO_PROXY=other.example", "no_proxy=*"}, true},
               {kLoopbackAlias, {"HTTPS_PROXY=" + url, "no_proxy=127.1"}, false},
               {kLoopbackAlias, {"HTTP_PROXY=" + url}, false},
               {"localhost", {"HTTPS_PROXY=" + url}, false}};
  for (const auto& [host, environment, is_proxied] : cases) {
    SCOPED_TRACE(host + " " + environment.back());
    const std::string server = fmt::format("https://{}:{}", host, GetControlPlane().GetPort());
    EXPECT_EQ(GetScanError({{"server", server}, {"tls-server-name", "localhost"}}, environment), "");
    EXPECT_EQ(proxy.TakeTunnelCount() > 0, is_proxied);
  }
}

TEST_F(Proxies, CarryWatchesWithoutLoggingCredentials) {
  TestProxy proxy("http", GetControlPlane().GetPort());
  const UsherProcess usher({MakeKubeconfigFlag({{"proxy-url", proxy.GetUrl()}}), "--log-level=debug"});
  EXPECT_GT(proxy.TakeTunnelCount(), 1);
  EXPECT_THAT(usher.ReadLog(), Not(HasSubstr("hunter")));
}

}  // namespace
}  // namespace usher::test
