#pragma once

#include <memory>
#include <string>

#include "cluster/api_client.h"
#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {

// Runs `usher serve` on free ports. The destructor fails the test if the process has crashed, and prints the
// log if the test has failed.
class UsherProcess {
 public:
  struct Options {
    std::string host = "127.0.0.1";  // The listen address of the HTTPS port.
    uint16_t port = FindFreePort();
    std::vector<std::string> environment;
    bool wait_until_ready = true;
  };

  explicit UsherProcess(const Command& flags) : UsherProcess(flags, Options()) {}
  UsherProcess(const Command& flags, const Options& options);
  ~UsherProcess();

  Process& GetProcess() { return process_; }
  uint16_t GetPort() const { return port_; }
  uint16_t GetMetricsPort() const { return metrics_port_; }
  std::string ReadLog() const { return process_.ReadStderr(); }

  // Sends SIGKILL, to simulate a node failure, and waits for the process to exit.
  void Kill();

  // Sends a GET for `path`, such as /readyz, to the metrics port, and returns the response.
  ApiResponse SendProbe(const std::string& path) const;
  bool IsReady() const { return SendProbe("/readyz").IsSuccess(); }
  // Returns the sum of the samples of metric `name` that contain `label`, such as `rule="pod.gpu"`.
  double GetMetricValue(const std::string& name, const std::string& label = "") const;

  // Returns a client for the HTTPS port. It does not verify the server's certificate.
  ApiClient& GetClient() const { return *client_; }
  // Posts the AdmissionReview `review` to `path`, and returns its `response`. Throws on an HTTP error.
  json PostReview(const std::string& path, const json& review) const;

 private:
  uint16_t port_;
  uint16_t metrics_port_ = FindFreePort();
  Process process_;
  std::unique_ptr<ApiClient> client_;
};

// Sends `bytes` to the loopback `port` without TLS, and returns all data received until the server closes.
std::string SendRawRequest(uint16_t port, std::string_view bytes);

}  // namespace usher::test
