#include "cli/serve/serving_certificates.h"

#include <algorithm>

#include "base/files.h"
#include "certs/file_reloader.h"
#include "cluster/url.h"

namespace usher {
namespace {

// Returns the name of usher's Service, or "" if clients do not connect through one.
std::string GetServiceName(const ServeOptions& options) {
  const bool in_cluster = options.kubeconfig.empty() && options.state_paths.empty();
  const std::string& service = options.certificates.service_name;
  return service.empty() && in_cluster ? "usher" : service;
}

std::vector<std::string> GetServingHosts(const ServeOptions& options) {
  std::vector<std::string> hosts = {"localhost", "127.0.0.1", "::1"};
  if (const std::string service = GetServiceName(options); !service.empty())
    hosts.push_back(service + "." + options.settings.own_namespace + ".svc");
  if (options.register_url.empty()) return hosts;
  std::string host = HttpsUrl::ParseUrl(options.register_url).host;
  if (!std::ranges::contains(hosts, host)) hosts.push_back(std::move(host));
  return hosts;
}

}  // namespace

ServingCertificates::ServingCertificates(const ServeOptions& options, ApiClient* client,
                                         ClusterMetrics* cluster_metrics, ChangeNotifier& notifier,
                                         prometheus::Registry& registry)
    : metrics_{registry} {
  const CertificateOptions& flags = options.certificates;
  const auto serve_pair = [this](const KeyPair& pair) {
    ValueOrThrow(Certificate::ValidateKeyPair(pair, GetCertificateTime()));
    tls_.Configure(pair);
    metrics_.SetExpiry("serving", pair.certificate);
  };
  const auto publish_bundle = [this, &notifier, path = options.ca_file](const std::string& bundle) {
    metrics_.SetExpiry("authority", bundle);
    if (!path.empty()) WriteFile(path, bundle);
    ca_bundle_ = std::make_shared<const std::string>(bundle);
    notifier.Notify();
  };
  const auto watch_files = [&](const std::vector<std::string>& paths, const LoadCallback& load) {
    file_reloaders_.push_back(StartFileReloader(paths, flags.check_period, load, metrics_.errors));
  };
  if (!flags.client_ca_file.empty()) {
    watch_files({flags.client_ca_file}, [this, names = flags.client_names](const auto& pem) {
      tls_.Configure(ClientAuth{pem[0], names});
    });
  }
  if (!flags.certificate_file.empty()) {
    watch_files({flags.certificate_file, flags.key_file},
                [=](const auto& pem) { serve_pair({pem[0], pem[1]}); });
  } else if (options.register_url.empty() && GetServiceName(options).empty()) {
    const KeyPair ca = CreateCa();
    serve_pair(IssueServingCertificate(ca, GetServingHosts(options)));
    publish_bundle(ca.certificate);
  } else {
    CertificateRotator::Options rotation{
        .namespace_name = options.settings.own_namespace,
        .policy = {GetServingHosts(options), std::chrono::ceil<std::chrono::seconds>(flags.serving_lifetime),
                   std::chrono::ceil<std::chrono::seconds>(flags.ca_lifetime)},
        .check_period = flags.check_period,
        .on_serving_pair = serve_pair,
        .on_ca_bundle = publish_bundle};
    for (const auto& [phase, path] : kEndpoints)
      rotation.configurations.push_back(GetWebhookConfigurationListOptions(phase, options.settings.audit));
    // The chart keeps the other mode's configuration on standby, so that a mode change finds its caBundle
    // set.
    rotation.configurations.push_back(
        GetWebhookConfigurationListOptions(Phase::kMutate, !options.settings.audit));
    rotation.configurations.back().is_watched = false;
    rotator_.emplace(*client, std::move(rotation), *cluster_metrics, metrics_.errors);
  }
}

}  // namespace usher
