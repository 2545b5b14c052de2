#include "tests/support/usher_process.h"

#include <csignal>

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <unistd.h>

#include "base/text.h"

namespace usher::test {
namespace {

Command MakeServeCommand(const Command& flags, const UsherProcess::Options& options, uint16_t metrics_port) {
  Command command = {GetUsherBinaryPath(), "serve",
                     "--listen=" + options.host + ":" + std::to_string(options.port),
                     "--metrics-listen=127.0.0.1:" + std::to_string(metrics_port)};
  command.append_range(flags);
  return command;
}

}  // namespace

UsherProcess::UsherProcess(const Command& flags, const Options& options)
    : port_(options.port),
      process_(MakeServeCommand(flags, options, metrics_port_), {.environment = options.environment}),
      client_(CreateApiClient({.server_url = "https://" + options.host + ":" + std::to_string(port_),
                               .skip_tls_verification = true})) {
  if (!options.wait_until_ready) return;
  try {
    WaitUntil("usher to be ready", [this] { return !process_.IsRunning() || IsReady(); });
  } catch (const std::exception& error) {
    throw std::runtime_error(error.what() + ("\n" + ReadLog()));
  }
  if (!process_.IsRunning()) throw std::runtime_error("usher did not start: " + ReadLog());
}

UsherProcess::~UsherProcess() {
  RunCleanup([this] {
    Kill();
    const int status = process_.WaitForExit();
    EXPECT_TRUE(status == 0 || status == 128 + SIGKILL) << "usher exited with status " << status;
    if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0)
      std::cerr << "usher's log:\n" << ReadLog();
  });
}

void UsherProcess::Kill() {
  process_.SendSignal(SIGKILL);
  process_.WaitForExit();
}

ApiResponse UsherProcess::SendProbe(const std::string& path) const {
  const std::string response =
      SendRawRequest(metrics_port_, "GET " + path + " HTTP/1.1\r\nHost: usher\r\nConnection: close\r\n\r\n");
  return {.status = std::stoi(response.substr(response.find(' '))),
          .body = response.substr(response.find("\r\n\r\n") + 4)};
}

double UsherProcess::GetMetricValue(const std::string& name, const std::string& label) const {
  const std::string metrics_text = SendProbe("/metrics").body;
  double sum = 0;
  for (const std::string_view line : SplitString(metrics_text, '\n')) {
    if (line.substr(0, line.find_first_of("{ ")) != name || !line.contains(label)) continue;
    sum += std::stod(std::string(line.substr(line.rfind(' '))));
  }
  return sum;
}

json UsherProcess::PostReview(const std::string& path, const json& review) const {
  return json::parse(
             client_->SendRequestOrThrow({.method = "POST", .target = path, .body = review.dump()}).body)
      .at("response");
}

std::string SendRawRequest(uint16_t port, std::string_view bytes) {
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const std::shared_ptr<void> closer(nullptr, [fd](void*) { close(fd); });
  if (connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      send(fd, bytes.data(), bytes.size(), MSG_NOSIGNAL) < 0) {
    throw std::system_error(errno, std::generic_category(), "port " + std::to_string(port));
  }
  std::string response;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(fd, buffer.data(), buffer.size())) > 0;)
    response.append(buffer.data(), size);
  return response;
}

}  // namespace usher::test
