#pragma once

#include <optional>
#include <set>
#include <string>

#include "admission/simulator/admission_simulator.h"
#include "cache/kinds/profiles.h"
#include "offline/cluster_snapshot.h"

namespace usher {

// Returns true if `resource` is a built-in workload resource, in any API version.
bool IsWorkloadResource(const ApiResource& resource);

// The result of simulating the creation of an object and, for a workload, of its pod.
struct Evaluation {
  // Returns the pod's result for a workload, and the object's result otherwise.
  const SimulationResult& GetEffectiveResult() const { return pod_result ? *pod_result : object_result; }
  bool IsReviewed() const { return object_result.is_reviewed || GetEffectiveResult().is_reviewed; }

  SimulationResult object_result;
  std::optional<SimulationResult> pod_result;
  // The remaining fields combine both results.
  Verdict verdict = Verdict::kAllow;
  std::vector<Finding> findings;
  std::string failure_message;
};

// Runs the server's pipeline against cluster state from files or from a ClusterSnapshot. Not thread-safe.
class OfflineEvaluator {
 public:
  // How to read pod owners that the server does not watch. kList is faster for many reviews.
  enum class OwnerLookup { kGet, kList };

  // If `client` is nullptr, the cluster consists only of the objects passed to AddObject.
  OfflineEvaluator(const Settings& settings, std::span<const PluginContext::Factory> factories,
                   ApiClient* client, OwnerLookup owner_lookup = OwnerLookup::kGet);

  const Pipeline& GetPipeline() const { return pipeline_; }
  const koordinator::ProfileStore& GetProfileStore() const {
    return pipeline_.GetPluginContext().GetStore<koordinator::ProfileStore>();
  }
  // Returns spec.probability of the profile `name`, which must exist, or 100 if the value is invalid.
  int64_t GetProbabilityPercent(std::string_view name) const {
    return GetProfileStore().Find(name)->probability_percent.value_or(100);
  }
  // Returns the Namespace `name`, or nullptr if it does not exist.
  NamespaceStore::ObjectPtr FindNamespace(std::string_view name) const {
    return simulator_registry_.GetStore<NamespaceStore>().Find(name);
  }

  // Returns the resource of `object`. Sets metadata.namespace to `default_namespace` if it is required and
  // missing, and removes it if the resource is cluster-scoped.
  ApiResource ResolveResource(MutableValue object, std::string_view default_namespace) const;
  // If the kind of `object` is unknown, returns a known one that differs only in case, spelling or
  // apiVersion.
  std::optional<ApiResource> FindSimilarKind(Value object) const;
  // Adds `object` to the cluster state. Call ResolveResource first. Throws if a store cannot decode `object`.
  void AddObject(MutableValue object);
  // Makes the added objects visible to reviews.
  void PublishStores();
  // Returns true if reviews of `resource` read objects of `dependency`.
  bool DependsOnResource(const ApiResource& resource, const ApiResource& dependency) const;
  // Lists the objects that reviews of `resource` read, once. Throws ApiError on failure.
  void PrefetchDependencies(const ApiResource& resource);
  // Simulates the creation of `object` by the UserInfo `user`. Calls PrefetchDependencies, and throws
  // likewise.
  Evaluation EvaluateObject(const ApiResource& resource, Value object, Value user = {});

 private:
  std::vector<Store*> GetRequiredStores(const ApiResource& resource) const;
  SimulationResult RunWithLiveReads(const std::function<SimulationResult(const ReviewInputs&)>& simulate);

  const Pipeline pipeline_;
  StoreRegistry simulator_registry_;
  const AdmissionSimulator simulator_{simulator_registry_};
  const std::vector<Store*> simulator_stores_ = simulator_registry_.TakeRequiredStores();
  std::vector<Store*> all_stores_ = pipeline_.GetStores();
  std::vector<ApiResource> known_resources_;
  std::optional<ClusterSnapshot> snapshot_;
  const OwnerLookup owner_lookup_;
  std::set<std::string> prefetched_resources_;
};

}  // namespace usher
