#include "controllers/webhook_configurations.h"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "base/base64.h"
#include "base/text.h"
#include "cluster/url.h"
#include "json/json_writer.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

using nlohmann::json;

struct WebhookEntry {
  const Webhook* webhook = nullptr;
  bool has_side_effects = false;
  std::map<std::string, ResourceRule> rules;
};

std::map<std::string, WebhookEntry> GroupHooksByWebhook(Phase phase, std::span<const Plugin* const> plugins) {
  std::map<std::string, WebhookEntry> entries;
  for (const Plugin* plugin : plugins) {
    for (const Hook& hook : plugin->hooks) {
      if (hook.phase != phase) continue;
      WebhookEntry& entry = entries[hook.webhook.name];
      entry.webhook = &hook.webhook;
      entry.has_side_effects = std::ranges::any_of(plugins, [&](const Plugin* other) {
        return other->ListSideEffectWebhooks().contains(hook.webhook.name);
      });
      const ResourceRule& rule = hook.rule;
      const std::string key = rule.group + " " + rule.version + " " + rule.GetResourcePath();
      entry.rules.try_emplace(key, rule).first->second.operations |= rule.operations;
    }
  }
  return entries;
}

json BuildRule(const ResourceRule& rule) {
  json operations = json::array();
  for (const auto& [operation, name] : kOperationNames) {
    if ((rule.operations & operation) != 0) operations.push_back(name);
  }
  return {{"apiGroups", {rule.group}},
          {"apiVersions", {rule.version}},
          {"resources", {rule.GetResourcePath()}},
          {"operations", operations}};
}

json BuildNamespaceSelector(const Webhook& webhook) {
  json expressions = json::array();
  const auto add_name_expression = [&](const char* operator_name, const std::vector<std::string>& names) {
    if (!names.empty())
      expressions.push_back(
          {{"key", "kubernetes.io/metadata.name"}, {"operator", operator_name}, {"values", names}});
  };
  add_name_expression("In", webhook.included_namespaces);
  add_name_expression("NotIn", webhook.excluded_namespaces);
  if (webhook.skips_control_plane)
    expressions.push_back({{"key", "control-plane"}, {"operator", "DoesNotExist"}});
  // The API server drops an empty list, so every apply would be an update.
  return expressions.empty() ? json::object() : json{{"matchExpressions", expressions}};
}

json BuildWebhook(const WebhookEntry& entry, Phase phase, const json& client_config,
                  const WebhookSettings& settings) {
  const Webhook& declared = *entry.webhook;
  const auto override_entry = settings.fail_closed_overrides.find(declared.name);
  const bool fails_closed =
      override_entry == settings.fail_closed_overrides.end() ? declared.fails_closed : override_entry->second;
  json webhook = {{"name", declared.name + (phase == Phase::kMutateLate ? ".late" : "") + ".usher.internal"},
                  {"admissionReviewVersions", {"v1"}},
                  {"sideEffects", entry.has_side_effects ? "NoneOnDryRun" : "None"},
                  {"timeoutSeconds", settings.timeout_seconds},
                  {"failurePolicy", fails_closed && !settings.audit ? "Fail" : "Ignore"},
                  {"clientConfig", client_config},
                  {"namespaceSelector", BuildNamespaceSelector(declared)}};
  // Profiles are not idempotent: a reinvocation would append suffixes and sample probabilities again.
  if (phase != Phase::kValidate)
    webhook["reinvocationPolicy"] = phase == Phase::kMutateLate ? "IfNeeded" : "Never";
  if (!declared.required_label.empty())
    webhook["objectSelector"]["matchExpressions"].push_back(
        {{"key", declared.required_label}, {"operator", "Exists"}});
  for (const auto& [key, rule] : entry.rules) webhook["rules"].push_back(BuildRule(rule));
  for (const auto& [name, expression] : declared.conditions)
    webhook["matchConditions"].push_back({{"name", name}, {"expression", expression}});
  return webhook;
}

}  // namespace

ListOptions GetWebhookConfigurationListOptions(Phase phase, bool audit) {
  if (phase == Phase::kValidate)
    return {.resource = GetValidatingWebhookConfigurationResource(), .name = "usher"};
  // The API server calls mutating configurations in name order.
  const char* main_name = audit ? "000-usher-audit" : "usher";
  return {.resource = GetMutatingWebhookConfigurationResource(),
          .name = phase == Phase::kMutateLate ? "zzz-usher-late" : main_name};
}

void ValidateWebhookSettings(std::span<const Plugin* const> plugins, const WebhookSettings& settings) {
  std::set<std::string> names;
  for (const Plugin* plugin : plugins) {
    for (const Hook& hook : plugin->hooks) names.insert(hook.webhook.name);
  }
  for (const auto& [name, fails_closed] : settings.fail_closed_overrides) {
    if (names.contains(name)) continue;
    throw std::invalid_argument(fmt::format("there is no webhook {}; the enabled plugins declare {}",
                                            QuoteString(name), JoinStrings(names, ", ")));
  }
}

std::vector<WebhookConfiguration> BuildWebhookConfigurations(std::span<const Plugin* const> plugins,
                                                             std::string_view url, std::string_view ca_bundle,
                                                             const WebhookSettings& settings) {
  const std::string encoded_bundle = EncodeBase64(ca_bundle);
  std::vector<WebhookConfiguration> configurations;
  for (const auto& [phase, path] : kEndpoints) {
    const json client_config = {{"url", std::string(url).append(path)}, {"caBundle", encoded_bundle}};
    json webhooks = json::array();
    for (const auto& [name, entry] : GroupHooksByWebhook(phase, plugins))
      webhooks.push_back(BuildWebhook(entry, phase, client_config, settings));
    const ListOptions configuration = GetWebhookConfigurationListOptions(phase, settings.audit);
    const ApiResource& resource = configuration.resource;
    const std::string& name = configuration.name;
    const json object = {{"apiVersion", resource.GetApiVersion()},
                         {"kind", resource.kind},
                         {"metadata", {{"name", name}, {"labels", {{"app.kubernetes.io/name", "usher"}}}}},
                         {"webhooks", webhooks}};
    configurations.push_back({resource, name, object.dump()});
  }
  return configurations;
}

void ApplyWebhookConfigurations(ApiClient& client, std::span<const Plugin* const> plugins,
                                std::string_view url, std::string_view ca_bundle,
                                const WebhookSettings& settings, const std::stop_token& stop) {
  for (const auto& [resource, name, body] : BuildWebhookConfigurations(plugins, url, ca_bundle, settings)) {
    client.SendRequestOrThrow({.method = "PATCH",
                               .target = BuildApiPath(resource, {}, name) + "?fieldManager=usher&force=true",
                               .body = body,
                               .content_type = "application/apply-patch+yaml",
                               .stop_token = stop});
  }
  const ListOptions obsolete = GetWebhookConfigurationListOptions(Phase::kMutate, !settings.audit);
  const std::string path = BuildApiPath(obsolete.resource, {}, obsolete.name);
  const ApiResponse response = client.SendRequest({.method = "DELETE", .target = path, .stop_token = stop});
  if (!response.IsSuccess() && response.status != 404) throw ApiError(response.DescribeStatus());
  spdlog::info("registered the webhooks");
}

}  // namespace usher
