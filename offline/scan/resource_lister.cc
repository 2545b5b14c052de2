#include "offline/scan/resource_lister.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "cluster/url.h"
#include "model/kubernetes/resources.h"
#include "offline/offline_evaluator.h"

namespace usher {
namespace {

constexpr int kScanPageSize = 500;
constexpr auto kScanPageTimeout = std::chrono::minutes(2);

// Returns the discovery document at `path`, or a null document if the API is not served.
Document GetDiscoveryDocument(ApiClient& client, const std::string& path) {
  const ApiResponse response = client.SendRequest({.target = path});
  if (response.status == 404) return Document();
  if (!response.IsSuccess()) throw ApiError(fmt::format("GET {}: {}", path, response.DescribeStatus()));
  return ValueOrThrow(Document::Parse(response.body));
}

// Returns the resources of `group`, without subresources. The `version` "*" selects the preferred version.
std::vector<ApiResource> DiscoverResources(ApiClient& client, const std::string& group, std::string version) {
  const std::string root = group.empty() ? "/api" : "/apis/" + EncodeUrlComponent(group);
  if (version == "*")
    version = GetDiscoveryDocument(client, root).GetRoot()["preferredVersion"]["version"].AsString();
  if (version.empty()) return {};
  const Document document = GetDiscoveryDocument(client, root + "/" + EncodeUrlComponent(version));
  std::vector<ApiResource> resources;
  for (const Value entry : document.GetRoot()["resources"].GetItems()) {
    if (entry["name"].AsString().contains('/')) continue;
    resources.push_back({group, version, std::string(entry["name"].AsString()),
                         std::string(entry["kind"].AsString()), entry["namespaced"].AsBool() == true});
  }
  return resources;
}

// Returns the namespaces in which `hook` matches the creation of `resource`, limited to `filter` if that is
// not empty. The namespace "" means all namespaces.
std::vector<std::string> ListMatchedNamespaces(const Hook& hook, const ApiResource& resource,
                                               const std::string& filter) {
  const Request create{.group = resource.group, .version = resource.version, .resource = resource.plural};
  if (!hook.rule.Matches(create) || resource == GetPodResource() || IsWorkloadResource(resource)) return {};
  const std::vector<std::string>& included = hook.webhook.included_namespaces;
  if (filter.empty()) return included.empty() ? std::vector<std::string>{""} : included;
  if (!resource.namespaced || (!included.empty() && !std::ranges::contains(included, filter))) return {};
  return {filter};
}

}  // namespace

std::vector<ScanTarget> DiscoverNonWorkloadTargets(ApiClient& client, const Pipeline& pipeline,
                                                   const std::string& namespace_name) {
  std::map<std::pair<std::string, std::string>, std::vector<const Hook*>> hooks_by_api;
  for (const Plugin* plugin : pipeline.GetEnabledPlugins()) {
    for (const Hook& hook : plugin->hooks)
      hooks_by_api[{hook.rule.group, hook.rule.version}].push_back(&hook);
  }
  std::vector<ScanTarget> targets;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& [api, hooks] : hooks_by_api) {
    for (const ApiResource& resource : DiscoverResources(client, api.first, api.second)) {
      for (const Hook* hook : hooks) {
        for (const std::string& name : ListMatchedNamespaces(*hook, resource, namespace_name)) {
          if (seen.emplace(resource.GetFullName(), name).second) targets.push_back({resource, name});
        }
      }
    }
  }
  return targets;
}

void ForEachListedObject(ApiClient& client, const ScanTarget& target,
                         const std::function<void(MutableValue)>& visit,
                         const ProgressCallback& on_progress) {
  const std::string path = BuildApiPath(target.resource, target.namespace_name);
  std::string token;
  int64_t visited_count = 0;
  do {
    const ApiResponse response = client.SendRequest(
        {.target = fmt::format("{}?limit={}&continue={}", path, kScanPageSize, EncodeUrlComponent(token)),
         .deadline = MakeDeadline(kScanPageTimeout)});
    if (response.status == 404) return;
    Result<Document> parsed = Document::Parse(response.body);
    const MutableValue page = parsed ? parsed->GetMutableRoot() : MutableValue();
    const std::string_view next_token = page["metadata"]["continue"].AsString();
    // A 410 means that the resourceVersion was compacted. Its token continues from the same key at a newer
    // version; a report can tolerate the inconsistency.
    const bool can_resume = response.status == 410 && !next_token.empty() && next_token != token;
    if (!can_resume && (!response.IsSuccess() || !page["items"].Exists()))
      throw ApiError(response.DescribeStatus());
    token = next_token;
    for (const MutableValue item : page["items"].GetItems()) {
      item.SetMember("kind", target.resource.kind);
      item.SetMember("apiVersion", target.resource.GetApiVersion());
      item["metadata"].RemoveMember("managedFields");
      visit(item);
      ++visited_count;
    }
    if (on_progress)
      on_progress(visited_count, token.empty() ? 0 : page["metadata"]["remainingItemCount"].AsInteger());
  } while (!token.empty());
}

}  // namespace usher
