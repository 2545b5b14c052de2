// Fuzzes the review endpoint with all plugins enabled, including the parsers of annotations, ConfigMaps and
// cached objects. The input is a request body, whose optional member `state` lists the cluster's objects.

#include <spdlog/spdlog.h>

#include "base/base64.h"
#include "cache/manifest_loader.h"
#include "cli/plugins.h"
#include "json/document.h"
#include "server/review_endpoint.h"
#include "tests/fuzz/reference.h"

namespace usher::fuzz {
namespace {

Settings MakeSettingsWithAllPlugins() {
  Settings settings;
  const Pipeline defaults({}, GetPluginFactories());
  for (const Plugin& plugin : defaults.GetAllPlugins()) settings.plugins.emplace_back(plugin.name);
  return settings;
}

struct Server {
  Server() { spdlog::set_level(spdlog::level::off); }

  void SetState(std::string_view input) const {
    for (Store* store : pipeline.GetStores()) store->BeginList();
    if (Result<Document> document = Document::Parse(input); document.has_value()) {
      for (const MutableValue object : document->GetMutableRoot()["state"].GetItems()) {
        try {
          StoreObject(object, pipeline.GetStores());
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a watch skips invalid objects.
        }
      }
    }
    for (Store* store : pipeline.GetStores()) store->EndList();
    MarkComplete(pipeline.GetStores());
  }

  // A plugin's exception must become a 500 response; one that escapes Handle would crash the server.
  void PostReview(std::string_view path, std::string_view body, const nlohmann::json* review) {
    HttpResponse response =
        endpoint.Handle({.method = "POST", .path = path, .content_type = "application/json", .body = body});
    while (response.deferred) response = response.deferred();
    if (response.status != 200) return;
    CheckInvariant(nlohmann::json::accept(response.body), "the response is valid JSON");
    const std::string patch = nlohmann::json::parse(response.body).at("response").value("patch", "");
    // Throws if the patch does not apply, which would fail the request even with failurePolicy Ignore.
    if (review != nullptr && !patch.empty())
      ApplyReferencePatch(review->at("request").at("object"), DecodeBase64(patch).value());
  }

  prometheus::Registry registry;
  Pipeline pipeline{MakeSettingsWithAllPlugins(), GetPluginFactories()};
  ReviewEndpoint endpoint{pipeline, nullptr, nullptr, registry, [](auto&&...) {}};
};

}  // namespace

void FuzzInput(std::string_view input) {
  static Server server;
  server.SetState(input);
  // The API server never sends duplicate keys, so patches are verified against the deduplicated input.
  const std::optional<nlohmann::json> review = ParseWithReference(input);
  for (const Endpoint& endpoint : kEndpoints) {
    server.PostReview(endpoint.path, input, nullptr);
    if (review && endpoint.phase != Phase::kValidate)
      server.PostReview(endpoint.path, review->dump(), &*review);
  }
}

}  // namespace usher::fuzz
