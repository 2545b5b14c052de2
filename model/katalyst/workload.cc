#include "model/katalyst/workload.h"

#include <stdexcept>

#include <fmt/core.h>

#include "base/text.h"
#include "model/katalyst/names.h"

namespace usher::katalyst {
namespace {

Recommendation::Quantities ReadQuantities(Value list) {
  const auto read = [&](std::string_view name) {
    const std::optional<Quantity> quantity = Quantity::FromJson(list[name]);
    if (quantity || !list[name].Exists()) return quantity;
    throw std::invalid_argument(
        fmt::format("{} must be a quantity, got {}", name, TruncateText(list[name].ToJson(), 100)));
  };
  return {read(kCpu), read(kMemory)};
}

void AddRecommendations(Value entries, Vpa::RecommendationMap& recommendations) {
  for (const Value entry : entries.GetItems()) {
    recommendations.insert_or_assign(std::string(entry["containerName"].AsString()),
                                     Recommendation(entry["requests"]["target"], entry["limits"]["target"]));
  }
}

bool ShouldResizeNewPods(Value policy) {
  if (!policy) return true;
  // The CRD's default strategy is Off. The CRD and Katalyst's code spell ForHistoricalPod differently.
  const Value updating = policy["podUpdatingStrategy"];
  const std::string_view matching = policy["podMatchingStrategy"].AsString();
  return updating && updating.AsString() != "Off" && matching != "ForHistoricalPod" &&
         matching != "PodMatchingStrategyForHistoricalPod";
}

}  // namespace

WorkloadRef::WorkloadRef(Value reference)
    : api_version(reference["apiVersion"].AsString()),
      kind(reference["kind"].AsString()),
      name(reference["name"].AsString()) {}

Workload::Workload(Value object)
    : enables_vpa(GetAnnotations(object)[kVpaEnableAnnotation].AsString() == "true"),
      enables_spd(GetAnnotations(object)[kSpdEnableAnnotation].AsString() == "true") {
  for (const Value owner : object["metadata"]["ownerReferences"].GetItems()) owners.emplace_back(owner);
  if (const Value name = GetAnnotations(object)[kVpaNameAnnotation]) vpa_name = name.AsString();
  const Value pod_selector = object["spec"]["selector"];
  // A custom kind may use a plain map as its selector, which would otherwise parse as matching every pod.
  if (!enables_spd || (!pod_selector["matchLabels"] && !pod_selector["matchExpressions"])) return;
  if (Result<Selector> parsed = Selector::FromJson(pod_selector)) selector = std::move(*parsed);
}

Recommendation::Recommendation(Value request_list, Value limit_list)
    : requests(ReadQuantities(request_list)), limits(ReadQuantities(limit_list)) {}

Vpa::Vpa(Value object)
    : target(object["spec"]["targetRef"]),
      resizes_new_pods(ShouldResizeNewPods(object["spec"]["updatePolicy"])) {
  AddRecommendations(object["status"]["containerResources"], default_recommendations);
  for (const Value pod : object["status"]["podResources"].GetItems()) {
    const std::string name(pod["podName"].AsString());
    // A pod with generateName has an empty name at admission, and must not match an entry without podName.
    if (!name.empty()) AddRecommendations(pod["containerRecommendations"], pod_recommendations[name]);
  }
}

const Recommendation* Vpa::FindRecommendation(std::string_view pod, std::string_view container) const {
  if (const auto entry = pod_recommendations.find(pod); entry != pod_recommendations.end()) {
    if (const auto found = entry->second.find(container); found != entry->second.end()) return &found->second;
  }
  const auto found = default_recommendations.find(container);
  return found == default_recommendations.end() ? nullptr : &found->second;
}

}  // namespace usher::katalyst
