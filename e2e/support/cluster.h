#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cluster/api_client.h"
#include "tests/support/admission.h"

namespace usher::test {

struct ClusterResponse {
  bool IsSuccess() const { return status / 100 == 2; }
  std::string GetMessage() const { return body.value("message", ""); }

  int status;
  json body;
  std::vector<std::string> warnings;  // Unquoted.
};

// An API client with cluster-admin permissions. A parameter `object` or `reference` identifies an object by
// its apiVersion, kind, namespace and name. Thread-safe.
class Cluster {
 public:
  explicit Cluster(const std::string& kubeconfig);

  const std::string& GetKubeconfigPath() const { return kubeconfig_; }
  ApiClient& GetClient() { return *client_; }

  // Return the URL path of the collection of `object`, and of `object` itself. Both wait until discovery
  // lists the kind.
  std::string GetCollectionPath(const json& object);
  std::string GetObjectPath(const json& object);

  ClusterResponse SendRequest(const ApiRequest& request);
  // Sends `request` as a POST, a merge PATCH or a DELETE, impersonating `request.user_info` if it is set.
  ClusterResponse SendWrite(const TestRequest& request);

  ClusterResponse Create(const json& object) { return SendWrite({.object = object}); }
  ClusterResponse DryRunCreate(const json& object) { return SendWrite({.object = object, .dry_run = true}); }
  ClusterResponse Get(const json& object) { return SendRequest({.target = GetObjectPath(object)}); }
  ClusterResponse Delete(const json& object) { return SendWrite({.old_object = object}); }
  ClusterResponse Patch(const json& object, const json& merge_patch, const std::string& subresource = "");
  // Returns the objects of `reference`'s kind, limited to its namespace if it has one.
  json List(const json& reference, const std::string& query = "");

  // Creates `object`, its namespace and its status, and returns the stored object. Throws if it is rejected.
  // For an existing Namespace, patches the metadata.
  json StoreObject(const json& object);
  // Deletes the objects that this client created, except Namespaces, in reverse order, and removes their
  // finalizers.
  void DeleteCreatedObjects();

  // Creates the Namespace `name` and its default ServiceAccount, unless the Namespace exists.
  void EnsureNamespace(const std::string& name);
  // Creates the CRDs of manifests/crds and waits until they are served.
  void InstallCrds();

 private:
  struct ResourceInfo {
    std::string plural;
    bool namespaced;
  };
  ResourceInfo DiscoverResource(const std::string& api_path, const std::string& kind);

  std::string kubeconfig_;
  std::unique_ptr<ApiClient> client_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, ResourceInfo> resources_;
  std::vector<json> created_objects_;
};

// Returns the body of `response`. Throws unless its status is 2xx.
json RequireOk(const ClusterResponse& response);

}  // namespace usher::test
