#include "e2e/support/faulty_api_server.h"

#include <fmt/core.h>

#include "base/files.h"
#include "tests/support/json.h"

namespace usher::test {
namespace {

std::string ExtractBetween(const std::string& text, const std::string& prefix, const std::string& suffix) {
  const size_t start = text.find(prefix) + prefix.size();
  return text.substr(start, text.find(suffix, start) - start);
}

void SendErrorResponse(TestSocket& client, int status) {
  client.SendBytes(fmt::format("HTTP/1.1 {} Rejected\r\n{}Connection: close\r\nContent-Length: 0\r\n\r\n",
                               status, status == 429 ? "Retry-After: 1\r\n" : ""));
}

}  // namespace

FaultyApiServer::FaultyApiServer(const ControlPlane& control_plane)
    : upstream_client_(
          CreateApiClient({.server_url = fmt::format("https://127.0.0.1:{}", control_plane.GetPort()),
                           .ca_bundle = ReadFile(control_plane.GetCaPath())})) {}

std::string FaultyApiServer::WriteKubeconfig(const std::string& token_file) const {
  WriteFile(directory_ / "ca.crt", ca_.certificate);
  const auto make_named_list = [](const char* kind, const json& entry) {
    return json::array({{{"name", "proxy"}, {kind, entry}}});
  };
  const json config = {
      {"current-context", "proxy"},
      {"contexts", make_named_list("context", {{"cluster", "proxy"}, {"user", "proxy"}})},
      {"clusters",
       make_named_list("cluster", {{"server", fmt::format("https://127.0.0.1:{}", listener_.GetPort())},
                                   {"certificate-authority", "ca.crt"}})},
      {"users", make_named_list("user", {{"tokenFile", token_file}})}};
  WriteFile(directory_ / "kubeconfig", config.dump());
  return directory_ / "kubeconfig";
}

void FaultyApiServer::SetFaultInjector(FaultInjector fault_injector) {
  const std::scoped_lock lock(mutex_);
  fault_injector_ = std::move(fault_injector);
}

void FaultyApiServer::HandleConnection(TestSocket& client, const std::stop_token& stop) {
  const std::string header = client.PerformServerHandshake(serving_pair_) ? client.ReceiveMessage() : "";
  if (header.empty()) return;
  std::unique_lock lock(mutex_);
  const int status = fault_injector_ ? fault_injector_(header) : 0;
  const size_t initial_stall_count = stall_count_;
  lock.unlock();
  if (status == 0) return ForwardRequest(client, header, initial_stall_count, stop);
  SendErrorResponse(client, status);
}

void FaultyApiServer::ForwardRequest(TestSocket& client, const std::string& header,
                                     size_t initial_stall_count, const std::stop_token& stop) {
  const auto is_stalled = [&] {
    return stall_count_ != initial_stall_count && header.contains("watch=true");
  };
  std::string pending_header = "HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
  const auto send_chunk = [&](std::string_view data) {
    return !is_stalled() && client.SendBytes(fmt::format(
                                "{}{:x}\r\n{}\r\n", std::exchange(pending_header, ""), data.size(), data));
  };
  ApiRequest request{.target = ExtractBetween(header, " ", " "),
                     .accept = ExtractBetween(header, "Accept: ", "\r"),
                     .stop_token = stop};
  request.headers = {{"Authorization", ExtractBetween(header, "Authorization: ", "\r")}};
  request.on_body_chunk = [&](std::string_view data) { return data.empty() || send_chunk(data); };
  int status = 0;
  try {
    status = upstream_client_->SendRequest(request).status;
  } catch (const ApiError&) {
    return;
  }
  if (status != 200) return SendErrorResponse(client, status);
  send_chunk("");
  while (is_stalled() && !stop.stop_requested() && !PollReadable(client.GetDescriptor())) {
  }
}

}  // namespace usher::test
