#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "cli/flags/flags.h"
#include "cluster/reflector.h"
#include "controllers/webhook_configurations.h"
#include "server/http_server.h"

namespace usher {

struct CertificateOptions {
  std::string service_name;
  std::chrono::nanoseconds serving_lifetime = std::chrono::days(365);
  std::chrono::nanoseconds ca_lifetime = std::chrono::days(3650);
  std::chrono::nanoseconds check_period = std::chrono::seconds(10);
  std::string certificate_file;
  std::string key_file;
  std::string client_ca_file;
  std::vector<std::string> client_names;
};

struct ServeOptions {
  std::string listen_address = ":9443";
  std::string metrics_listen_address = ":8080";
  int thread_count = 0;  // 0 selects the usable CPU count.
  int max_connections = HttpServer::kDefaultMaxConnections;
  std::chrono::nanoseconds drain_time = std::chrono::seconds(10);
  std::chrono::nanoseconds watch_timeout = kDefaultWatchTimeout;
  std::string kubeconfig;
  std::vector<std::string> state_paths;
  std::string register_url;
  WebhookSettings webhooks;
  std::string ca_file;
  std::vector<std::string> caller_namespaces;
  CertificateOptions certificates;
  std::string log_format = "text";
  std::string log_level = "info";
  Settings settings;
};

// Returns the flags of `usher serve`, bound to `options`.
std::vector<Flag> MakeServeFlags(ServeOptions& options);
// Throws std::invalid_argument if `options` contains conflicting flags.
void ValidateServeOptions(const ServeOptions& options);
// Serves until SIGTERM or SIGINT. Throws if startup fails.
void RunServer(const ServeOptions& options);

}  // namespace usher
