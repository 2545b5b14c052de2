#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "cli/serve/serve.h"
#include "json/json_writer.h"

namespace usher {

std::vector<Flag> MakeServeFlags(ServeOptions& options) {
  const auto set_failure_policies = [&options](const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      const std::vector<std::string_view> parts = SplitString(value, '=');
      if (parts.size() != 2)
        throw std::invalid_argument(QuoteString(value) + " must be WEBHOOK=POLICY, such as pods=Fail");
      const bool fails_closed = ParseChoice(parts[1], {"Ignore", "Fail"}) == 1;
      options.webhooks.fail_closed_overrides[std::string(parts[0])] = fails_closed;
    }
  };
  CertificateOptions& tls = options.certificates;
  std::vector<Flag> flags = {
      MakeStringFlag("--listen", "HOST:PORT", "HTTPS address for admission reviews", options.listen_address),
      MakeStringFlag("--metrics-listen", "HOST:PORT", "Plain HTTP address for /metrics, /livez and /readyz",
                     options.metrics_listen_address),
      MakeCountFlag("--threads", "Serving threads; by default the usable CPUs, at most 4", 256,
                    options.thread_count),
      MakeCountFlag("--max-connections", "Connection limit, at which stalled or idle connections are closed",
                    100'000, options.max_connections),
      MakeDurationFlag("--drain-time", "Time to keep serving after SIGTERM, while clients reconnect", "0s",
                       "1h", options.drain_time),
      MakeDurationFlag("--watch-timeout", "Maximum duration of a watch, and thus of an undetected stall",
                       "2s", "1h", options.watch_timeout),
      MakeStringFlag("--kubeconfig", "FILE",
                     "Kubeconfig of the cluster; by default the in-cluster configuration",
                     options.kubeconfig),
      MakeListFlag("--state", "PATH", "YAML or JSON files or directories to use instead of a cluster",
                   options.state_paths),
      MakeStringFlag("--register-url", "URL",
                     "Issue a certificate and register the webhooks for this https://HOST:PORT",
                     options.register_url),
      {.name = "--failure-policy",
       .placeholder = "WEBHOOK=POLICY",
       .help = "With --register-url, the failurePolicy of a webhook: Ignore or Fail",
       .arity = Flag::Arity::kList,
       .set_values = set_failure_policies},
      MakeCountFlag("--webhook-timeout", "With --register-url, the timeoutSeconds of every webhook", 30,
                    options.webhooks.timeout_seconds),
      MakeStringFlag("--write-ca", "FILE", "Write the CA bundle for clients to this file", options.ca_file),
      MakeChoiceFlag("--log-format", {"text", "json"}, "Log format on standard error", options.log_format),
      MakeChoiceFlag("--log-level", {"debug", "info", "warn", "error"},
                     "Minimum log level; debug logs every review", options.log_level),
      MakeStringFlag(
          "--service", "NAME",
          "Service in --namespace to manage a certificate and caBundle for; in a cluster, usher by default",
          tls.service_name),
      MakeDurationFlag("--certificate-lifetime",
                       "Lifetime of issued serving certificates, renewed at two thirds", "5s", "876000h",
                       tls.serving_lifetime),
      MakeDurationFlag("--authority-lifetime", "Lifetime of generated CAs", "5s", "876000h", tls.ca_lifetime),
      MakeDurationFlag("--certificate-check-period",
                       "Interval between certificate checks, and between trusting and using a new CA",
                       "100ms", "1h", tls.check_period),
      MakeStringFlag("--tls-cert", "FILE", "PEM certificate chain to serve, reloaded when it changes",
                     tls.certificate_file),
      MakeStringFlag("--tls-key", "FILE", "PEM private key of --tls-cert", tls.key_file),
      MakeStringFlag("--client-ca", "FILE", "Require client certificates issued by these PEM CAs",
                     tls.client_ca_file),
      MakeListFlag("--client-names", "LIST", "With --client-ca, the allowed common names or DNS names",
                   tls.client_names),
      MakeListFlag(
          "--caller-namespaces", "LIST",
          "Namespaces whose pods may connect to --listen, in addition to kube-system and --namespace",
          options.caller_namespaces),
  };
  flags.append_range(MakeSettingsFlags(options.settings));
  return flags;
}

void ValidateServeOptions(const ServeOptions& options) {
  const auto reject_if = [](bool is_invalid, const char* message) {
    if (is_invalid) throw std::invalid_argument(message);
  };
  const CertificateOptions& tls = options.certificates;
  const bool has_url = !options.register_url.empty();
  const bool has_service = !tls.service_name.empty();
  reject_if(!options.state_paths.empty() && (!options.kubeconfig.empty() || has_url || has_service),
            "--state replaces the cluster, so it cannot be combined with --kubeconfig, --register-url or "
            "--service");
  reject_if(
      !has_url && (!options.webhooks.fail_closed_overrides.empty() ||
                   options.webhooks.timeout_seconds != WebhookSettings().timeout_seconds),
      "--failure-policy and --webhook-timeout need --register-url; in a cluster, set the chart's values");
  reject_if(tls.certificate_file.empty() != tls.key_file.empty(),
            "--tls-cert and --tls-key must be set together");
  reject_if(!tls.certificate_file.empty() && (has_url || has_service || !options.ca_file.empty()),
            "--register-url, --service and --write-ca need a self-managed certificate, not --tls-cert");
  reject_if(!tls.client_names.empty() && tls.client_ca_file.empty(), "--client-names needs --client-ca");
  reject_if(std::min(tls.serving_lifetime, tls.ca_lifetime) / 10 < tls.check_period,
            "--certificate-lifetime and --authority-lifetime must be at least ten times "
            "--certificate-check-period, or a certificate could expire before it is replaced");
}

}  // namespace usher
