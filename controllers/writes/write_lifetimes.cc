#include "controllers/writes/write_lifetimes.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "model/apimachinery/metadata.h"
#include "model/kubernetes/resources.h"

namespace usher {

WriteLifetimes::WebhookRules::WebhookRules(Value configuration) {
  for (const Value webhook : configuration["webhooks"].GetItems()) {
    if (webhook["name"].AsString().ends_with(".usher.internal")) continue;
    const std::chrono::seconds timeout(
        webhook["timeoutSeconds"].AsInteger().value_or(kMaxWebhookTimeout.count()));
    for (const Value rule : webhook["rules"].GetItems())
      rules.push_back({ReadStringList(rule["apiGroups"]), ReadStringList(rule["resources"]), timeout});
  }
}

WriteLifetimes::WriteLifetimes(ApiClient& client, ClusterMetrics& metrics, const std::stop_token& stop)
    : configurations_({.resource = GetValidatingWebhookConfigurationResource()}) {
  StoreWriter writer(configurations_.GetListOptions(), {&configurations_}, metrics);
  try {
    writer.ListObjects(client, stop, MakeDeadline(std::chrono::seconds(1)));
  } catch (const ApiError& error) {
    spdlog::warn("cannot list {}: {}", writer.GetResource().GetFullName(), error.what());
  }
  thread_ = std::jthread([&client, &metrics, writer](const std::stop_token& watch_stop) {
    Reflector(client, writer, metrics, {}).RunUntilStopped(watch_stop);
  });
}

std::chrono::seconds WriteLifetimes::GetLifetime(const ApiResource& resource) const {
  if (configurations_.GetSyncState() == Store::SyncState::kPending)
    return kMaxWebhookTimeout + kStorageTimeout;
  const auto matches = [](const std::vector<std::string>& patterns, std::string_view name) {
    return std::ranges::any_of(patterns, [name](std::string_view pattern) {
      if (pattern.ends_with("/*")) pattern.remove_suffix(2);
      return pattern == "*" || pattern == name;
    });
  };
  std::chrono::seconds timeout{0};
  for (const auto& configuration : configurations_.ListAll()) {
    for (const WebhookRule& rule : configuration->rules) {
      if (matches(rule.groups, resource.group) && matches(rule.resources, resource.plural))
        timeout = std::max(timeout, rule.timeout);
    }
  }
  return timeout + kStorageTimeout;
}

}  // namespace usher
