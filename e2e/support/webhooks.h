#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "certs/issuer.h"
#include "e2e/support/cluster.h"
#include "server/http_server.h"
#include "tests/support/usher_process.h"

// Webhooks for the API server to call. Each constructor that takes a Cluster returns once the API server
// calls the webhook, and its destructor unregisters the webhook.
namespace usher::test {

// Returns the address at which the API server reaches this machine: $USHER_E2E_HOST, or loopback.
std::string GetWebhookHost();

// One usher process started with --register-url. `flags` must enable at least one pod mutator and one pod
// validator.
class RegisteredUsher {
 public:
  explicit RegisteredUsher(Cluster& cluster, const Command& flags = {});
  ~RegisteredUsher();

  UsherProcess* operator->() { return &usher_; }
  UsherProcess& operator*() { return usher_; }

 private:
  Cluster& cluster_;
  UsherProcess usher_;
};

// An HTTPS server in this process. `handler` may block.
class TestWebhook {
 public:
  explicit TestWebhook(HttpHandler handler);

  // Returns the `clientConfig` of a webhook that calls `path` on this server.
  json MakeClientConfig(const std::string& path) const;

 private:
  KeyPair ca_ = CreateCa();
  HttpServer server_;
};

// A third-party mutating webhook for pod creation. `mutate` returns the mutated pod.
class PodMutator {
 public:
  PodMutator(Cluster& cluster, const std::string& configuration_name, std::function<json(json pod)> mutate);
  ~PodMutator();

 private:
  Cluster& cluster_;
  std::atomic<bool> was_called_ = false;
  TestWebhook webhook_;
  json configuration_;
};

// Several usher processes behind one address. Unlike a Service, it balances each call round-robin over the
// running replicas, so consecutive writes use different caches.
class LoadBalancedReplicas {
 public:
  LoadBalancedReplicas(Cluster& cluster, size_t replica_count, const Command& flags = {});
  ~LoadBalancedReplicas();

  UsherProcess& operator[](size_t index) { return *ushers_.at(index); }

 private:
  HttpResponse ForwardRequest(const HttpRequest& request);

  Cluster& cluster_;
  std::vector<std::unique_ptr<UsherProcess>> ushers_;
  std::atomic<size_t> call_counts_[std::size(kEndpoints)] = {};
  TestWebhook balancer_;
};

// Returns a reference to the Secret that stores the certificates of usher.
json MakeCertificateSecretReference();

// Deletes every webhook configuration labelled app.kubernetes.io/name=usher.
void UnregisterWebhooks(Cluster& cluster);

// Dry-runs a pod until `was_called` returns true. Throws on timeout.
void WaitForPodWebhookCall(Cluster& cluster, const std::function<bool()>& was_called);

}  // namespace usher::test
