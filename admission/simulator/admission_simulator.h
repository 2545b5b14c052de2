#pragma once

#include <string>
#include <vector>

#include "admission/pipeline.h"
#include "admission/simulator/pod_defaults.h"
#include "cache/kinds/core.h"
#include "json/document.h"
#include "model/kubernetes/workload.h"

namespace usher {

struct SimulationResult {
  Document defaulted_object;                 // With API server defaults, before mutation.
  Document object;                           // After mutation. ListEdits returns the author of each change.
  ReviewResult review_result;                // All phases combined, without a patch.
  bool is_reviewed = false;                  // Whether any hook matched.
  bool is_mirror_pod = false;                // The result of IsMirrorPodWrite.
  std::vector<std::string> missing_classes;  // The result of PodDefaults::Apply.
};

// Simulates kube-apiserver's part in a dry-run CREATE: applies defaults, selects the webhooks that match the
// namespace, and runs each phase. The result is that of enforce mode, even in audit mode.
class AdmissionSimulator {
 public:
  // The author of the API server's edits.
  static constexpr std::string_view kApiServer = "API server";

  explicit AdmissionSimulator(StoreRegistry& stores)
      : namespaces_(stores.Require<NamespaceStore>()), defaults_(stores) {}

  // Simulates the creation of `object` by `user`. A namespaced `object` must have metadata.namespace.
  SimulationResult SimulateCreate(const Pipeline& pipeline, const ApiResource& resource, Value object,
                                  Value user, ReviewInputs inputs) const;
  // Simulates the creation of a pod of `workload`. The findings' paths are within the pod template.
  SimulationResult SimulatePodCreate(const Pipeline& pipeline, const WorkloadKind& kind, Value workload,
                                     const ReviewInputs& inputs) const;
  // The same from within a hook, with always_apply_profiles. Adds its read requests to `review`, and throws
  // if the simulation fails.
  SimulationResult SimulatePodCreate(ReviewContext& review, const WorkloadKind& kind, Value workload) const;

 private:
  void RunPhases(const Pipeline& pipeline, Request request, const ReviewInputs& inputs,
                 SimulationResult& result) const;

  const NamespaceStore& namespaces_;
  PodDefaults defaults_;
};

}  // namespace usher
