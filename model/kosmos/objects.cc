#include "model/kosmos/objects.h"

#include <fmt/core.h>

#include "model/kubernetes/pod.h"

namespace usher::kosmos {
namespace {

std::string MakeReferenceKey(Value object, std::string_view field) {
  return fmt::format("{}/{}", object["metadata"]["namespace"].AsString(), object["spec"][field].AsString());
}

Selector MakeEqualitySelector(const Labels& labels) {
  std::vector<Requirement> requirements;
  for (const auto& [key, value] : labels) requirements.push_back({key, Requirement::Operator::kIn, {value}});
  return Selector(std::move(requirements));
}

}  // namespace

PodScale::PodScale(Value object)
    : pod_key(MakeReferenceKey(object, "pod")),
      sla_key(MakeReferenceKey(object, "serviceLevelAgreement")),
      pod_namespace(object["spec"]["namespace"].AsString()),
      container(object["spec"]["container"].AsString()),
      desired(ReadAmounts(object["spec"]["desired"])),
      stored_status{.capped = ReadAmounts(object["status"]["capped"]),
                    .actual = ReadAmounts(object["status"]["actual"])},
      uid(object["metadata"]["uid"].AsString()),
      resource_version(object["metadata"]["resourceVersion"].AsString()) {
  if (const Value label = GetLabels(object)[kNodeLabel]) stored_status.node_label = label.AsString();
}

Result<Selector> ReadServiceSelector(Value selector) {
  if (!selector.IsObject())
    return Error{"must be a label selector; {} selects every Service of the namespace"};
  return Selector::FromJson(selector);
}

Service::Service(Value object)
    : labels(GetLabels(object)), pod_selector(MakeEqualitySelector(Labels(object["spec"]["selector"]))) {}

Sla::Sla(Value object) : container(object["spec"]["service"]["container"].AsString()) {
  const Value spec = object["spec"];
  bounds = {.defaults = ReadAmounts(spec["defaultResources"]),
            .minimum = ReadAmounts(spec["minResources"]),
            .maximum = ReadAmounts(spec["maxResources"])};
  for (const Resource resource : kResources) {
    const Value value = spec["defaultResources"][GetResourceName(resource)];
    if (bounds.defaults[resource] != 0)
      default_quantities[resource] = Quantity::FromJsonOrZero(value).ToString();
  }
  if (auto parsed = ReadServiceSelector(spec["service"]["selector"])) selector = std::move(*parsed);
}

}  // namespace usher::kosmos
