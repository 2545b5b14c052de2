#include "e2e/support/cluster.h"

#include <iomanip>
#include <ranges>
#include <sstream>

#include "cluster/url.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

constexpr const char* kMergePatch = "application/merge-patch+json";

json MakeCoreObject(const char* kind, const std::string& name) {
  return {{"apiVersion", "v1"}, {"kind", kind}, {"metadata", {{"name", name}}}};
}

std::string GetObjectNamespace(const json& object) {
  return object.value("/metadata/namespace"_json_pointer, "");
}

// Returns the text of a `header` of the form `299 - "text"`.
std::string ParseWarningHeader(const std::string& header) {
  std::string text;
  std::istringstream(header.substr(header.find('"'))) >> std::quoted(text);
  return text;
}

// Retries `send_request` while a webhook call fails: the API server keeps calling a deleted webhook until its
// cache catches up.
ClusterResponse RetryWebhookFailures(const std::function<ClusterResponse()>& send_request) {
  ClusterResponse response{};
  WaitUntil("the API server to stop calling a deleted webhook", [&] {
    response = send_request();
    return !response.GetMessage().contains("failed calling webhook");
  });
  return response;
}

}  // namespace

json RequireOk(const ClusterResponse& response) {
  if (!response.IsSuccess())
    throw std::runtime_error(std::to_string(response.status) + ": " + response.GetMessage());
  return response.body;
}

Cluster::Cluster(const std::string& kubeconfig)
    : kubeconfig_(kubeconfig), client_(CreateApiClient(ClientConfig::LoadKubeconfig(kubeconfig))) {}

Cluster::ResourceInfo Cluster::DiscoverResource(const std::string& api_path, const std::string& kind) {
  const std::scoped_lock lock(mutex_);
  const auto is_discovered = [&] { return resources_.contains({api_path, kind}); };
  if (is_discovered()) return resources_.at({api_path, kind});
  WaitUntil(kind + " to be served at " + api_path, [&] {
    const json resource_list = RequireOk(SendRequest({.target = api_path}));
    for (const json& resource : resource_list.at("resources")) {
      const std::string plural = resource.at("name");
      if (!plural.contains('/'))
        resources_[{api_path, resource.at("kind")}] = {plural, resource.at("namespaced")};
    }
    return is_discovered();
  });
  return resources_.at({api_path, kind});
}

std::string Cluster::GetCollectionPath(const json& object) {
  const std::string version = object.at("apiVersion");
  const std::string api_path = version == "v1" ? "/api/v1" : "/apis/" + version;
  const ResourceInfo resource = DiscoverResource(api_path, object.at("kind"));
  const std::string namespace_name = resource.namespaced ? GetObjectNamespace(object) : "";
  return api_path + (namespace_name.empty() ? "" : "/namespaces/" + EncodeUrlComponent(namespace_name)) +
         "/" + resource.plural;
}

std::string Cluster::GetObjectPath(const json& object) {
  return GetCollectionPath(object) + "/" +
         EncodeUrlComponent(object.at("metadata").at("name").get<std::string>());
}

ClusterResponse Cluster::SendRequest(const ApiRequest& request) {
  const ApiResponse raw_response = client_->SendRequest(request);
  ClusterResponse response{raw_response.status,
                           json::parse(raw_response.body, nullptr, /*allow_exceptions=*/false)};
  if (!response.body.is_object()) response.body = {{"message", raw_response.body}};
  std::ranges::transform(raw_response.warnings, std::back_inserter(response.warnings), ParseWarningHeader);
  return response;
}

ClusterResponse Cluster::SendWrite(const TestRequest& request) {
  const std::string options = request.dry_run ? "?dryRun=All" : "?";
  const std::string subresource_path = request.subresource.empty() ? "" : "/" + request.subresource;
  ApiRequest api_request;
  if (request.old_object.is_null()) {
    api_request = {.method = "POST",
                   .target = GetCollectionPath(request.object) + options,
                   .body = request.object.dump()};
  } else if (request.object.is_null()) {
    api_request = {.method = "DELETE",
                   .target = GetObjectPath(request.old_object) + options + "&gracePeriodSeconds=0"};
  } else {
    api_request = {.method = "PATCH",
                   .target = GetObjectPath(request.old_object) + subresource_path + options,
                   .body = CreateMergePatch(request.old_object, request.object).dump(),
                   .content_type = kMergePatch};
  }
  if (!request.user_info.is_null()) {
    // system:masters bypasses authorization.
    api_request.headers = {{"Impersonate-User", request.user_info.value("username", "someone")}};
    for (const json& group : request.user_info.value("groups", json::array()))
      api_request.headers.emplace_back("Impersonate-Group", group);
    api_request.headers.emplace_back("Impersonate-Group", "system:masters");
  }
  ClusterResponse response = SendRequest(api_request);
  if (response.IsSuccess() && request.old_object.is_null() && !request.dry_run &&
      request.object.at("kind") != "Namespace") {
    const std::scoped_lock lock(mutex_);
    created_objects_.push_back(response.body);
  }
  return response;
}

ClusterResponse Cluster::Patch(const json& object, const json& merge_patch, const std::string& subresource) {
  return SendRequest({.method = "PATCH",
                      .target = GetObjectPath(object) + (subresource.empty() ? "" : "/" + subresource),
                      .body = merge_patch.dump(),
                      .content_type = kMergePatch});
}

json Cluster::List(const json& reference, const std::string& query) {
  return RequireOk(SendRequest({.target = GetCollectionPath(reference) + "?" + query})).at("items");
}

json Cluster::StoreObject(const json& object) {
  if (object.at("kind") == "Namespace") {
    EnsureNamespace(object.at("metadata").at("name"));
    return RequireOk(Patch(object, {{"metadata", object.at("metadata")}}));
  }
  if (const std::string namespace_name = GetObjectNamespace(object); !namespace_name.empty())
    EnsureNamespace(namespace_name);
  json stored = RequireOk(RetryWebhookFailures([&] { return Create(object); }));
  if (!object.contains("status")) return stored;
  // A kind without the status subresource stored the status on create.
  const ClusterResponse response = Patch(stored, {{"status", object["status"]}}, "status");
  return response.status == 404 ? stored : RequireOk(response);
}

void Cluster::DeleteCreatedObjects() {
  std::vector<json> objects;
  {
    const std::scoped_lock lock(mutex_);
    objects.swap(created_objects_);
  }
  // Returns whether the API server accepted the deletion of `object`.
  const auto delete_object = [this](const json& object) {
    const ClusterResponse response = RetryWebhookFailures([&] { return Delete(object); });
    if (response.body.contains("/metadata/finalizers"_json_pointer))
      RetryWebhookFailures([&] { return Patch(object, {{"metadata", {{"finalizers", nullptr}}}}); });
    return response.IsSuccess();
  };
  std::vector<json> remaining_objects;
  for (const json& object : std::views::reverse(objects)) {
    if (!delete_object(object)) remaining_objects.push_back(object);
  }
  // A running usher denies the deletion of a quota until the older pods that reference it are deleted.
  for (const json& object : remaining_objects) delete_object(object);
}

void Cluster::EnsureNamespace(const std::string& name) {
  if (!Create(MakeCoreObject("Namespace", name)).IsSuccess()) return;
  // The ServiceAccount admission plugin rejects pods until this exists, and its controller creates it
  // asynchronously.
  SendRequest({.method = "POST",
               .target = "/api/v1/namespaces/" + EncodeUrlComponent(name) + "/serviceaccounts",
               .body = MakeCoreObject("ServiceAccount", "default").dump()});
}

void Cluster::InstallCrds() {
  const std::vector<json> crds = ReadManifests(GetSourcePath("manifests/crds"));
  for (const json& crd : crds) {
    const ClusterResponse response =
        SendRequest({.method = "POST", .target = GetCollectionPath(crd), .body = crd.dump()});
    if (response.status != 409) RequireOk(response);
  }
  for (const json& crd : crds) {
    const json& spec = crd.at("spec");
    const std::string version =
        spec.at("group").get<std::string>() + "/" + spec.at("versions")[0].at("name").get<std::string>();
    const std::string path =
        GetCollectionPath({{"apiVersion", version}, {"kind", spec.at("names").at("kind")}});
    WaitUntil("a list of " + path, [&] { return SendRequest({.target = path}).IsSuccess(); });
  }
}

}  // namespace usher::test
