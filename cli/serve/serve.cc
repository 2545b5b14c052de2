#include "cli/serve/serve.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include <spdlog/spdlog.h>

#include "cache/manifest_loader.h"
#include "cli/logging.h"
#include "cli/plugins.h"
#include "cli/serve/process.h"
#include "cli/serve/serving_certificates.h"
#include "cluster/api_reader.h"
#include "cluster/url.h"
#include "controllers/caller_check.h"
#include "controllers/handover_monitor.h"
#include "controllers/kosmos/podscale_controllers.h"
#include "controllers/owner_event_recorder.h"
#include "controllers/quotas/batching_quota_charger.h"
#include "controllers/retry.h"
#include "controllers/writes/lease_write_coordinator.h"
#include "server/caller_filter.h"
#include "server/probes.h"
#include "server/review_endpoint.h"

namespace usher {
namespace {

constexpr unsigned kMaxDefaultThreadCount = 4;
// The number of reviews that can wait for live reads concurrently; further reviews are queued.
constexpr unsigned kBlockingThreadCount = 16;
constexpr size_t kMaxProbeConnections = 32;

// The API client of a live cluster, and the readers that use it.
struct ClusterConnection {
  ClusterConnection(std::unique_ptr<ApiClient> api_client, const ServeOptions& options,
                    const Pipeline& pipeline, ChangeNotifier& sync_notifier, prometheus::Registry& registry)
      : client(std::move(api_client)),
        metrics(registry),
        reflectors(*client, pipeline.GetStores(), metrics,
                   {std::chrono::ceil<std::chrono::seconds>(options.watch_timeout), &sync_notifier}),
        write_coordinator(*client, options.settings.own_namespace, metrics) {}

  std::unique_ptr<ApiClient> client;
  ClusterMetrics metrics;
  ApiReader reader{*client, metrics};
  ReflectorManager reflectors;
  LeaseWriteCoordinator write_coordinator;
};

// Returns nullptr if the state comes from files.
std::unique_ptr<ApiClient> CreateClusterClient(const ServeOptions& options) {
  if (!options.state_paths.empty()) return nullptr;
  return CreateApiClient(options.kubeconfig.empty() ? ClientConfig::LoadInClusterConfig()
                                                    : ClientConfig::LoadKubeconfig(options.kubeconfig));
}

unsigned GetServingThreadCount(const ServeOptions& options) {
  return options.thread_count != 0 ? static_cast<unsigned>(options.thread_count)
                                   : std::min(GetUsableCpuCount(), kMaxDefaultThreadCount);
}

// Returns nullptr if `client` is nullptr or `pipeline` does not enable the check.
std::unique_ptr<CallerFilter> CreateCallerFilter(const ServeOptions& options, const Pipeline& pipeline,
                                                 ApiClient* client, prometheus::Registry& registry) {
  if (client == nullptr || !pipeline.IsEnabled(kCallerCheckName)) return nullptr;
  CallerCheck check(*client, options.settings.own_namespace, options.caller_namespaces);
  return std::make_unique<CallerFilter>(std::bind_front(&CallerCheck::IsAddressAllowed, std::move(check)),
                                        registry, CallerFilter::Options());
}

}  // namespace

void RunServer(const ServeOptions& options) {
  ValidateServeOptions(options);
  const ListenAddress review_address = ListenAddress::Parse(options.listen_address);
  const ListenAddress probe_address = ListenAddress::Parse(options.metrics_listen_address);
  const HttpsUrl url = options.register_url.empty() ? HttpsUrl() : HttpsUrl::ParseUrl(options.register_url);
  ConfigureLogging(options.log_format, options.log_level);
  ConfigureAllocator();

  prometheus::Registry registry;
  Pipeline pipeline(options.settings, GetPluginFactories());
  const HandoverMonitor handover(pipeline, registry);
  WebhookSettings webhooks = options.webhooks;
  webhooks.audit = options.settings.audit;
  ValidateWebhookSettings(pipeline.GetEnabledPlugins(), webhooks);
  // The client may wait for an exec plugin's login, so it is created while signals still terminate the
  // process.
  std::unique_ptr<ApiClient> api_client = CreateClusterClient(options);
  const StopSignal stop_signal;  // No thread may start before this line.
  ChangeNotifier notifier;       // Reports changes of sync states, installed CRDs and the CA bundle.
  std::optional<ClusterConnection> cluster;
  if (api_client != nullptr) {
    cluster.emplace(std::move(api_client), options, pipeline, notifier, registry);
  } else {
    LoadState(options.state_paths, pipeline.GetStores());
  }
  ApiClient* const client = cluster ? cluster->client.get() : nullptr;
  LiveReader* const reader = cluster ? &cluster->reader : nullptr;

  ServingCertificates certificates(options, client, cluster ? &cluster->metrics : nullptr, notifier,
                                   registry);
  const OwnerEventRecorder owner_events(pipeline, client, reader);
  std::optional<koordinator::BatchingQuotaCharger> charger;
  if (cluster && pipeline.IsEnabled(koordinator::kQuotaAdmissionPluginName))
    charger.emplace(*client, registry);
  ReviewEndpoint endpoint(pipeline, reader, cluster ? &cluster->write_coordinator : nullptr, registry,
                          std::bind_front(&OwnerEventRecorder::RecordFindings, &owner_events),
                          charger ? &*charger : nullptr);
  const std::unique_ptr<CallerFilter> caller_filter = CreateCallerFilter(options, pipeline, client, registry);
  HttpServer reviews({.address = review_address,
                      .tls = certificates.GetServerTls(),
                      .thread_count = GetServingThreadCount(options),
                      .blocking_thread_count = cluster ? kBlockingThreadCount : 1,
                      .max_connections = static_cast<size_t>(options.max_connections),
                      .registry = &registry,
                      .oversized_handler = std::bind_front(&ReviewEndpoint::HandleOversized, &endpoint),
                      .caller_filter = caller_filter.get()},
                     std::bind_front(&ReviewEndpoint::Handle, &endpoint));

  // The configurations are left in place at shutdown, so that failure policies also apply during a restart.
  std::atomic<bool> is_registered = options.register_url.empty();
  const auto register_webhooks = [&](const std::stop_token& stop) {
    RetryWithBackoff("register the webhooks", stop, [&] {
      if (!notifier.WaitUntil([&] { return pipeline.IsReady() && certificates.IsReady(); }, stop)) return;
      ApplyWebhookConfigurations(*client, pipeline.GetEnabledPlugins(), "https://" + url.authority + url.path,
                                 certificates.GetCaBundle(), webhooks, stop);
      is_registered = true;
    });
  };
  const std::jthread registrar = is_registered ? std::jthread() : std::jthread(register_webhooks);
  std::jthread controllers;
  if (cluster) controllers = kosmos::StartPodScaleControllers(*client, pipeline, notifier, registry);

  std::atomic<bool> is_draining = false;
  // has_synced stays true: a CRD that is installed later must not make every replica unready at once.
  const auto get_unmet_condition = [&, has_synced = false]() mutable -> std::string_view {
    if (is_draining) return "connections to drain: usher is shutting down";
    has_synced = has_synced || pipeline.IsReady();
    if (!has_synced) return "the caches that pod mutation reads to sync";
    if (!certificates.IsReady()) return "a certificate that the webhook configurations trust";
    return is_registered ? "" : "the webhook configurations to be registered";
  };
  const HttpServer probes(
      {.address = probe_address, .max_body_bytes = 0, .max_connections = kMaxProbeConnections},
      MakeProbeHandler(registry, get_unmet_condition, [&cluster, &handover] {
        if (cluster) cluster->metrics.UpdateCacheAges();
        handover.UpdateMetrics();
      }));
  spdlog::info("serving reviews on port {} and probes on port {}", reviews.GetPort(), probes.GetPort());

  // Endpoints are updated some time after a pod's deletion, so requests keep arriving after SIGTERM.
  if (stop_signal.WaitForSignal()) {
    spdlog::info("draining");
    reviews.Drain();
    is_draining = true;
    certificates.StopRotation();
    controllers = {};
    stop_signal.WaitForNextSignal(options.drain_time);
  }
  spdlog::info("stopping");
}

}  // namespace usher
