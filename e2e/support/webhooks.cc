#include "e2e/support/webhooks.h"

#include <csignal>
#include <utility>

#include <fmt/core.h>

#include "base/base64.h"

namespace usher::test {
namespace {

constexpr const char* kConfigurationKinds[] = {"MutatingWebhookConfiguration",
                                               "ValidatingWebhookConfiguration"};
constexpr const char* kUsherLabelSelector = "labelSelector=app.kubernetes.io/name%3Dusher";

json MakeConfigurationReference(const char* kind) {
  return {{"apiVersion", "admissionregistration.k8s.io/v1"}, {"kind", kind}};
}

Command AddKubeconfigFlag(const Cluster& cluster, Command flags) {
  flags.push_back("--kubeconfig=" + cluster.GetKubeconfigPath());
  return flags;
}

UsherProcess StartRegisteredUsher(Cluster& cluster, Command flags) {
  const UsherProcess::Options options{.host = GetWebhookHost()};
  cluster.EnsureNamespace("usher-system");
  flags.push_back(fmt::format("--register-url=https://{}:{}", options.host, options.port));
  return {AddKubeconfigFlag(cluster, std::move(flags)), options};
}

// Runs usher once with `flags`, and returns the webhook configurations that it registered.
std::vector<json> RegisterConfigurations(Cluster& cluster, const Command& flags) {
  UsherProcess registrar = StartRegisteredUsher(cluster, flags);
  // SIGINT instead of SIGKILL, so that usher releases its Lease.
  registrar.GetProcess().SendSignal(SIGINT);
  registrar.GetProcess().WaitForExit();
  std::vector<json> configurations;
  for (const char* kind : kConfigurationKinds) {
    for (json& configuration : cluster.List(MakeConfigurationReference(kind), kUsherLabelSelector)) {
      configuration.update(MakeConfigurationReference(kind));
      configurations.push_back(std::move(configuration));
    }
  }
  return configurations;
}

HttpResponse MakeMutationResponse(std::string_view body, const std::function<json(json)>& mutate) {
  json review = json::parse(body);
  const json& pod = review["request"]["object"];
  review["response"] = {{"uid", review["request"]["uid"]},
                        {"allowed", true},
                        {"patchType", "JSONPatch"},
                        {"patch", EncodeBase64(json::diff(pod, mutate(pod)).dump())}};
  review.erase("request");
  return HttpResponse::MakeJson(review.dump());
}

}  // namespace

std::string GetWebhookHost() {
  const std::string host = GetEnvironmentVariable("USHER_E2E_HOST");
  return host.empty() ? "127.0.0.1" : host;
}

json MakeCertificateSecretReference() {
  return ParseYamlAsJson(
      "{apiVersion: v1, kind: Secret, metadata: {namespace: usher-system, name: usher-certificates}}");
}

void UnregisterWebhooks(Cluster& cluster) {
  for (const char* kind : kConfigurationKinds) {
    cluster.SendRequest(
        {.method = "DELETE",
         .target = cluster.GetCollectionPath(MakeConfigurationReference(kind)) + "?" + kUsherLabelSelector});
  }
}

void WaitForPodWebhookCall(Cluster& cluster, const std::function<bool()>& was_called) {
  cluster.EnsureNamespace("probe");
  // A mirror pod, so that no profile can deny it before the validators are called.
  const json probe_pod = ApplyTestDefaults(ParseYamlAsJson(R"(
    metadata: {namespace: probe, annotations: {kubernetes.io/config.mirror: probe}}
    spec: {nodeName: probe})"));
  WaitUntil("the API server to call a webhook", [&] {
    cluster.SendWrite(
        {.object = probe_pod, .user_info = {{"groups", json::array({"system:nodes"})}}, .dry_run = true});
    return was_called();
  });
}

RegisteredUsher::RegisteredUsher(Cluster& cluster, const Command& flags)
    : cluster_(cluster), usher_(StartRegisteredUsher(cluster, flags)) {
  WaitForPodWebhookCall(cluster, [this] {
    const auto get_review_count = [this](const char* label) {
      return usher_.GetMetricValue("usher_reviews_total", label);
    };
    return get_review_count(R"(endpoint="/mutate")") > 0 && get_review_count(R"(endpoint="/validate")") > 0;
  });
}

RegisteredUsher::~RegisteredUsher() {
  RunCleanup([this] {
    usher_.Kill();
    UnregisterWebhooks(cluster_);
  });
}

TestWebhook::TestWebhook(HttpHandler handler)
    : server_({.address = {.host = GetWebhookHost()},
               .tls = IssueServingCertificate(ca_, std::vector<std::string>{GetWebhookHost()}),
               .blocking_thread_count = 32},
              [handler = std::move(handler)](const HttpRequest& request) {
                return HttpResponse{.deferred = [&handler, request] { return handler(request); }};
              }) {}

json TestWebhook::MakeClientConfig(const std::string& path) const {
  return {{"url", fmt::format("https://{}:{}{}", GetWebhookHost(), server_.GetPort(), path)},
          {"caBundle", EncodeBase64(ca_.certificate)}};
}

PodMutator::PodMutator(Cluster& cluster, const std::string& configuration_name,
                       std::function<json(json)> mutate)
    : cluster_(cluster),
      webhook_([this, mutate = std::move(mutate)](const HttpRequest& request) {
        was_called_ = true;
        return MakeMutationResponse(request.body, mutate);
      }),
      configuration_(ParseYamlAsJson(R"(
        apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        webhooks:
          - name: pods.example.com
            admissionReviewVersions: [v1]
            sideEffects: None
            failurePolicy: Ignore
            rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}])")) {
  configuration_["metadata"]["name"] = configuration_name;
  configuration_["webhooks"][0]["clientConfig"] = webhook_.MakeClientConfig("/");
  RequireOk(cluster.Create(configuration_));
  WaitForPodWebhookCall(cluster, [this] { return was_called_.load(); });
}

PodMutator::~PodMutator() {
  RunCleanup([this] { cluster_.Delete(configuration_); });
}

LoadBalancedReplicas::LoadBalancedReplicas(Cluster& cluster, size_t replica_count, const Command& flags)
    : cluster_(cluster), balancer_([this](const HttpRequest& request) { return ForwardRequest(request); }) {
  std::vector<json> configurations = RegisterConfigurations(cluster, flags);
  for (const json& configuration : configurations)
    RequireOk(cluster.Patch(configuration, {{"webhooks", json::array()}}));
  for (size_t i = 0; i < replica_count; ++i)
    ushers_.push_back(std::make_unique<UsherProcess>(AddKubeconfigFlag(cluster, flags)));
  // Registers copies under other names, so that usher does not replace the load balancer's caBundle.
  for (json& copy : configurations) {
    copy["metadata"] = {{"name", copy["metadata"]["name"].get<std::string>() + "-balanced"},
                        {"labels", copy["metadata"]["labels"]}};
    for (json& webhook : copy["webhooks"]) {
      const std::string url = webhook["clientConfig"]["url"];
      webhook["clientConfig"] = balancer_.MakeClientConfig(url.substr(url.find('/', std::size("https://"))));
    }
    RequireOk(cluster.Create(copy));
  }
  WaitForPodWebhookCall(cluster, [this] {
    return call_counts_[std::to_underlying(Phase::kMutate)] > 0 &&
           call_counts_[std::to_underlying(Phase::kValidate)] > 0;
  });
}

LoadBalancedReplicas::~LoadBalancedReplicas() {
  RunCleanup([this] { UnregisterWebhooks(cluster_); });
}

HttpResponse LoadBalancedReplicas::ForwardRequest(const HttpRequest& request) {
  const Phase phase = std::ranges::find(kEndpoints, request.path, &Endpoint::path)->phase;
  const size_t call_index = call_counts_[std::to_underlying(phase)]++;
  for (size_t attempt = 1;; ++attempt) {
    try {
      ApiResponse response = ushers_[(call_index + attempt) % ushers_.size()]->GetClient().SendRequest(
          {.method = "POST",
           .target = fmt::format("{}?{}", request.path, request.query),
           .body = std::string(request.body)});
      return {
          .status = response.status, .content_type = "application/json", .body = std::move(response.body)};
    } catch (const ApiError&) {
      if (attempt == ushers_.size()) throw;
    }
  }
}

}  // namespace usher::test
