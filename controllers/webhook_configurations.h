#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "admission/plugin.h"
#include "cluster/api_client.h"

namespace usher {

struct WebhookConfiguration {
  ApiResource resource;
  std::string name;
  std::string json;
};

// An operator's overrides of the declared webhooks.
struct WebhookSettings {
  bool audit = false;  // Every webhook fails open, and usher runs before other mutating webhooks.
  int timeout_seconds = 5;
  std::map<std::string, bool> fail_closed_overrides;  // By Webhook::name.
};

// Returns the resource and name of the configuration that holds the webhooks of `phase`.
ListOptions GetWebhookConfigurationListOptions(Phase phase, bool audit);
// Throws std::invalid_argument if `settings` names a webhook that none of `plugins` declares.
void ValidateWebhookSettings(std::span<const Plugin* const> plugins, const WebhookSettings& settings);
// Returns one configuration per phase, with the webhooks of `plugins`, which call `url` and trust
// `ca_bundle`.
std::vector<WebhookConfiguration> BuildWebhookConfigurations(std::span<const Plugin* const> plugins,
                                                             std::string_view url, std::string_view ca_bundle,
                                                             const WebhookSettings& settings = {});
// Applies those configurations, and deletes the one that only the other mode (audit or enforce) uses. Throws
// ApiError.
void ApplyWebhookConfigurations(ApiClient& client, std::span<const Plugin* const> plugins,
                                std::string_view url, std::string_view ca_bundle,
                                const WebhookSettings& settings, const std::stop_token& stop);

}  // namespace usher
