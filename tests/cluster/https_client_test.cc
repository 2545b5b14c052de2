#include <future>
#include <thread>

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "cluster/api_client.h"
#include "cluster/credential_provider.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

// Listens on a loopback port, and never completes a TLS handshake.
class HttpsClientTest : public testing::Test {
 protected:
  void SetUp() override {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), length), 0);
    ASSERT_EQ(listen(listener, 1), 0);
    ASSERT_EQ(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length), 0);
    config.server_url = "https://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  }
  void TearDown() override { close(listener); }

  int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  ClientConfig config;
  TempDir directory;
};

TEST_F(HttpsClientTest, WaitsUntilStoppedWhenDeadlineIsUnbounded) {
  std::stop_source stop;
  const auto client = CreateApiClient(config);
  auto response = std::async(std::launch::async, [&] {
    client->SendRequest({.target = "/", .deadline = Deadline::max(), .stop_token = stop.get_token()});
  });
  EXPECT_EQ(response.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  stop.request_stop();
  const std::shared_future<void> result = response.share();
  EXPECT_THAT([&] { result.get(); }, testing::ThrowsMessage<ApiError>(testing::EndsWith(": canceled")));
}

TEST_F(HttpsClientTest, ThrowsApiErrorWhenExecPluginFailsAfterStartup) {
  const std::string output_path = directory / "output.json";
  const auto write_output = [&](const std::string& status) {
    WriteFile(output_path, R"({"apiVersion":"v1","kind":"ExecCredential","status":)" + status + "}");
  };
  write_output(R"({"token":"secret","expirationTimestamp":"2001-01-01T00:00:00Z"})");
  config.exec = {.arguments = {"cat", output_path}, .api_version = "v1", .interactive_mode = "Never"};
  const auto client = CreateApiClient(config);
  const auto send_request = [&] { client->SendRequest({.target = "/"}); };

  write_output("{}");
  EXPECT_THAT(send_request,
              testing::ThrowsMessage<ApiError>(testing::StartsWith("exec plugin cat: status must")));
  write_output(R"({"clientCertificateData":"invalid","clientKeyData":"invalid"})");
  EXPECT_THAT(send_request,
              testing::ThrowsMessage<ApiError>(testing::StartsWith("invalid certificate or key")));
}

TEST_F(HttpsClientTest, KillsExecPluginAtDeadlineAndOnStop) {
  // The plugin hangs once the file `hang` exists, with its output open or closed.
  for (const std::string redirection : {"", ">&-"}) {
    const TempDir state;
    WriteFile(state / "output", R"({"apiVersion":"v1","kind":"ExecCredential",
                                    "status":{"token":"t","expirationTimestamp":"2001-01-01T00:00:00Z"}})");
    const std::string script =
        "cd $0; test -e hang || exec cat output; echo $$ >pid; exec sleep 600 " + redirection;
    config.exec = {
        .arguments = {"sh", "-c", script, state.GetPath()}, .api_version = "v1", .interactive_mode = "Never"};
    const auto client = CreateApiClient(config);
    WriteFile(state / "hang", "");
    const auto expect_timeout = [&] {
      const ApiRequest request{.target = "/", .deadline = MakeDeadline(std::chrono::milliseconds(20))};
      EXPECT_THAT([&] { client->SendRequest(request); },
                  testing::ThrowsMessage<ApiError>(testing::StrEq("exec plugin sh: timed out")));
    };
    expect_timeout();

    std::filesystem::remove(state / "pid");
    std::jthread caller([&](const std::stop_token& stop) {
      const ApiRequest request{.target = "/", .deadline = Deadline::max(), .stop_token = stop};
      EXPECT_THAT([&] { client->SendRequest(request); },
                  testing::ThrowsMessage<ApiError>(testing::StrEq("exec plugin sh: canceled")));
    });
    WaitUntil("the plugin to start", [&] { return ReadFile(state / "pid").ends_with('\n'); });
    expect_timeout();  // Waits for the other caller's plugin.
    caller = {};
    EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(std::stoi(ReadFile(state / "pid")))));
  }
}

TEST_F(HttpsClientTest, TimesOutWhenProxyDoesNotRespond) {
  const std::string address = config.server_url.substr(std::string_view("https://").size());
  for (const std::string scheme : {"http", "https", "socks5"}) {
    listen(listener, SOMAXCONN);
    config.proxy_url = std::string(scheme).append("://ann:hunter2@").append(address);
    const ApiRequest request{.target = "/", .deadline = MakeDeadline(std::chrono::milliseconds(50))};
    EXPECT_THAT(
        [&] { CreateApiClient(config)->SendRequest(request); },
        testing::ThrowsMessage<ApiError>(testing::MatchesRegex("proxy " + address + ": .*timed out")));
  }
}

TEST(CredentialProvider, RereadsTokenFileWhenInvalidatedAndKeepsLastValidToken) {
  const TempDir directory;
  const ClientConfig config{.token = "overridden", .token_file = directory / "token"};
  WriteFile(config.token_file, "first\n");
  CredentialProvider provider(config);
  EXPECT_EQ(provider.GetCredentials().token, "first");
  WriteFile(config.token_file, "second");
  EXPECT_EQ(provider.GetCredentials().token, "first");
  provider.InvalidateCredentials();
  EXPECT_EQ(provider.GetCredentials().token, "second");
  WriteFile(config.token_file, "");
  provider.InvalidateCredentials();
  EXPECT_EQ(provider.GetCredentials().token, "second");
}

}  // namespace
}  // namespace usher::test
