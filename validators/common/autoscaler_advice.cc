#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "admission/hooks/spec_hooks.h"
#include "admission/simulator/admission_simulator.h"
#include "model/common/tiers.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"
#include "validators/common/plugins.h"

namespace usher {
namespace {

constexpr Rule kUtilization{
    "hpa.utilization", Severity::kWarn,
    "A HorizontalPodAutoscaler targets the utilization of cpu or memory requests that translation removes"};

struct ScaleTarget {
  explicit ScaleTarget(Value object) : document(object) {}

  Document document;
};

// Not watched: autoscalers are rarely written, so each review reads its target from the API server.
struct ScaleTargetStore : IndexedStore<ScaleTarget> {
  explicit ScaleTargetStore(const ApiResource& resource)
      : IndexedStore({.resource = resource, .is_watched = false}) {}
};
using ScalableKind = std::pair<const WorkloadKind*, const ScaleTargetStore*>;

// A metric whose target is a percentage of the requests.
struct UtilizationMetric {
  FieldPath path;
  std::string_view resource;
  std::string_view container;  // Empty for all containers.
};

std::vector<UtilizationMetric> ListUtilizationMetrics(Value metrics) {
  const FieldPath path("spec.metrics");
  if (metrics.empty()) return {{path, kCpu}};  // The API server's default.
  std::vector<UtilizationMetric> result;
  for (const auto [index, metric] : std::views::enumerate(metrics.GetItems())) {
    const bool is_per_container = metric["type"].AsString() == "ContainerResource";
    const Value source = metric[is_per_container ? "containerResource" : "resource"];
    if (!source["target"]["averageUtilization"] || source["target"]["averageValue"]) continue;
    result.push_back({path.Index(index).Child(source.GetKey()).Child("target"), source["name"].AsString(),
                      source["container"].AsString()});
  }
  return result;
}

// Returns the first translated resource that `pod` requests instead of the resource of `metric`, or "".
std::string_view FindTranslatedResource(const UtilizationMetric& metric, Value pod) {
  std::string_view result;
  ForEachContainer(pod, [&](Value container, ContainerIndex index) {
    if (index.list_name == kInitContainers && !IsSidecar(container)) return;
    if (metric.resource != kCpu && metric.resource != kMemory) return;
    if (!metric.container.empty() && metric.container != container["name"].AsString()) return;
    const Value requests = container["resources"][kRequests];
    for (const Tier* tier : kTiers) {
      const std::string_view translated = tier->GetResourceName(metric.resource);
      if (result.empty() && requests[translated]) result = translated;
    }
  });
  return result;
}

void ValidateAutoscaler(const AdmissionSimulator& simulator, const std::vector<ScalableKind>& kinds,
                        ReviewContext& review, Value autoscaler) {
  const std::vector<UtilizationMetric> metrics = ListUtilizationMetrics(autoscaler["spec"]["metrics"]);
  const Value reference = autoscaler["spec"]["scaleTargetRef"];
  const auto scalable = std::ranges::find_if(
      kinds, [&](const ScalableKind& entry) { return entry.first->resource.MatchesObject(reference); });
  if (metrics.empty() || scalable == kinds.end()) return;
  const auto& [kind, store] = *scalable;
  const auto workload = review.Find(*store, review.GetRequest().namespace_name, reference["name"].AsString());
  if (workload == nullptr) return;
  const SimulationResult pod = simulator.SimulatePodCreate(review, *kind, workload->document.GetRoot());
  for (const UtilizationMetric& metric : metrics) {
    const std::string_view translated = FindTranslatedResource(metric, pod.object.GetRoot());
    if (translated.empty()) continue;
    review.Warn(kUtilization, metric.path, {},
                fmt::format("the pods of {} {} request {} instead of {}, so their utilization is unknown or "
                            "wrong; use a target of type AverageValue",
                            kind->resource.kind, reference["name"].AsString(), translated, metric.resource));
  }
}

}  // namespace

Plugin MakeAutoscalerAdvicePlugin(PluginContext& context) {
  const AdmissionSimulator simulator(context);
  std::vector<ScalableKind> kinds;
  for (const WorkloadKind& kind : WorkloadKind::ListKinds()) {
    const std::string& name = kind.resource.kind;
    if (name == "Deployment" || name == "ReplicaSet" || name == "StatefulSet")
      kinds.emplace_back(&kind, &context.Require<ScaleTargetStore>(kind.resource));
  }
  // The API server converts autoscaling/v1 requests to the version of the hook.
  return {.name = "autoscaler-advice",
          .summary = "Warns if a HorizontalPodAutoscaler cannot measure the utilization of translated pods",
          .rules = {&kUtilization},
          .hooks = {MakeSpecValidationHook(MakeFailOpenSpecWebhook("autoscalers"),
                                           GetHorizontalPodAutoscalerResource(),
                                           std::bind_front(ValidateAutoscaler, simulator, kinds))}};
}

}  // namespace usher
