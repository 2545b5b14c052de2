#pragma once

#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "cache/indexed_store.h"
#include "cluster/reflector.h"

namespace usher {

// Tells how long after usher's admission the API server can still store a write. Validating webhooks run in
// parallel, so that is the longest timeout of the other validating webhooks of the resource, plus the time
// for etcd.
class WriteLifetimes {
 public:
  static constexpr std::chrono::seconds kStorageTimeout{3};
  static constexpr std::chrono::seconds kMaxWebhookTimeout{30};

  // Lists the ValidatingWebhookConfigurations, and then watches them.
  WriteLifetimes(ApiClient& client, ClusterMetrics& metrics, const std::stop_token& stop);

  // Returns the lifetime of a write of `resource`, which is the maximum if the configurations could not be
  // listed.
  std::chrono::seconds GetLifetime(const ApiResource& resource) const;

 private:
  struct WebhookRule {
    std::vector<std::string> groups;
    std::vector<std::string> resources;
    std::chrono::seconds timeout;
  };
  // The rules of a configuration's webhooks, except usher's own.
  struct WebhookRules {
    explicit WebhookRules(Value configuration);

    std::vector<WebhookRule> rules;
  };

  IndexedStore<WebhookRules> configurations_;
  std::jthread thread_;
};

}  // namespace usher
