#include "cluster/proxy.h"

#include <utility>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cluster/api_client.h"

namespace usher::test {
namespace {

TEST(ShouldBypassProxy, FollowsGoRules) {
  const struct {
    std::string authority, no_proxy;
    bool is_bypassed;
  } cases[] = {
      {"api.example", "", false},
      {"localhost:6443", "", true},
      {"127.9.9.9", "", true},
      {"[::1]", "", true},
      {"[::ffff:127.0.0.1]", "", true},
      {"api.example", "a, * ,b", true},
      {"API.example", " api.EXAMPLE ", true},
      {"eu.api.example", "api.example", true},
      {"myapi.example", "api.example", false},
      {"api.example", ".api.example,*.api.example", false},
      {"eu.api.example", ".api.example", true},
      {"eu.api.example", "*.api.example", true},
      {"api.example", "api.example:443", true},
      {"api.example:6443", "api.example:443", false},
      {"api.example.", ",:443", false},
      {"api.example", "0.0.0.0/0", false},
      {"10.96.0.1", "10.96.0.1", true},
      {"10.96.0.1", "10.96.0.1:80,96.0.1,.1", false},
      {"10.111.0.1", "10.96.0.0/12", true},
      {"10.112.0.1", "10.96.0.0/12", false},
      {"10.96.0.1", "10.96.0.1/33,10.96.0.1/,10.96.0.1/-1,::/0", false},
      {"[fd00::1]", "fd00::/8", true},
      {"[fd00::1]", "fe00::/8,0.0.0.0/0", false},
      {"[fd00::1]", "FD00:0::1", true},
      {"[fd00::1]:6443", "[fd00::1]:6443", true},
      {"[fd00::1]", "[fd00::1]:6443", false},
  };
  for (const auto& [authority, no_proxy, is_bypassed] : cases) {
    EXPECT_EQ(ShouldBypassProxy(HttpsUrl::ParseUrl("https://" + authority), no_proxy), is_bypassed)
        << authority << " with " << no_proxy;
  }
}

TEST(Proxy, ParsesUrlWithDefaults) {
  const std::pair<std::string, std::string> cases[] = {
      {"proxy:3128", "0 proxy 3128 :"},
      {"HTTP://proxy/", "0 proxy 80 :"},
      {"https://ann@[fd00::1]", "1 fd00::1 443 ann:"},
      {"socks5://a%40b:c%2F:@/d@proxy", "2 proxy 1080 a@b:c/:@/d"},
      {"socks5h://proxy:443", "2 proxy 443 :"}};
  for (const auto& [url, expected] : cases) {
    const auto [scheme, host, port, username, password] = Proxy::ParseUrl(url);
    EXPECT_EQ(fmt::format("{} {} {} {}:{}", static_cast<int>(scheme), host, port, username, password),
              expected);
  }
}

TEST(Proxy, RejectsInvalidUrlWithoutQuotingIt) {
  for (const char* url : {"ftp://ann:hunter2@proxy", "http://ann:hunter2@", "http://ann:hunter2",
                          "http://ann:hunter2%@proxy", "ann:hunter2@proxy:65536"}) {
    EXPECT_THAT([&] { Proxy::ParseUrl(url); },
                testing::ThrowsMessage<std::invalid_argument>(testing::Not(testing::HasSubstr("hunter2"))))
        << url;
  }
}

TEST(Proxy, ThrowsWhenResponseIsInvalid) {
  const struct {
    std::string url, response, expected_error;
  } cases[] = {
      {"http://proxy", "HTTP/1.0 502 Bad Gateway\r\n\r\n", "CONNECT [fd00::1]:443 returned HTTP 502"},
      {"http://proxy", "\n\n", "not HTTP"},
      {"http://proxy", std::string(70'000, 'x'), "exceeds 64 KiB"},
      {"socks5://proxy", "HTTP", "not SOCKS5"},
      {"socks5://proxy", "\5\2", "authentication failed"},
      {"socks5://proxy", {5, 0, 5, 4, 0, 1}, "reply code 4"}};
  for (const auto& test_case : cases) {
    size_t offset = 0;
    const Proxy::Stream stream{[](std::string_view) {},
                               [&](size_t byte_count) {
                                 return test_case.response.substr(std::exchange(offset, offset + byte_count),
                                                                  byte_count);
                               }};
    EXPECT_THAT(
        [&] { Proxy::ParseUrl(test_case.url).OpenTunnel(HttpsUrl::ParseUrl("https://[fd00::1]"), stream); },
        testing::ThrowsMessage<ApiError>(testing::HasSubstr(test_case.expected_error)));
  }
}

}  // namespace
}  // namespace usher::test
