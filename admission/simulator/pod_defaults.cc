#include "admission/simulator/pod_defaults.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "cache/kinds/core.h"
#include "json/document.h"
#include "json/json_writer.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

// Rounds `quantities` up to thousandths and formats them as the API server does.
void CanonicalizeQuantities(MutableValue quantities) {
  for (const MutableValue member : quantities.GetMembers()) {
    std::optional<Quantity> quantity = Quantity::FromJson(member);
    if (!quantity) continue;
    if (!quantity->IsInteger()) quantity = Quantity::FromMilli(quantity->ToMilli(), quantity->GetFormat());
    member.Assign(quantity->ToString());
  }
}

// Copies the members of `defaults` that owner[name] lacks, and returns their keys.
std::vector<std::string_view> CopyMissingMembers(MutableValue owner, std::string_view name, Value defaults) {
  std::unordered_set<std::string_view> present;
  for (const Value member : owner[name].GetMembers()) present.insert(member.GetKey());
  std::vector<std::string_view> added;
  for (const Value member : defaults.GetMembers()) {
    if (present.contains(member.GetKey())) continue;
    owner.EnsureObject(name).AddMember(member.GetKey(), member);
    added.push_back(member.GetKey());
  }
  return added;
}

void ApplyRequestDefaults(MutableValue pod) {
  const auto copy_limits = [](MutableValue resources) {
    for (const std::string_view field_name : {kRequests, kLimits})
      CanonicalizeQuantities(resources[field_name]);
    CopyMissingMembers(resources, kRequests, resources[kLimits]);
  };
  ForEachContainer(pod, [&](MutableValue container, ContainerIndex) { copy_limits(container["resources"]); });
  const MutableValue pod_resources = pod["spec"]["resources"];
  for (const std::string_view resource : {kCpu, kMemory}) {
    if (pod_resources[kLimits].empty() || pod_resources[kRequests][resource]) continue;
    Document containers_only = Document::Fork(pod);
    containers_only.GetMutableRoot()["spec"].RemoveMember("overhead");
    const Quantity total = ComputeEffectiveRequest(containers_only.GetRoot(), resource);
    if (!total.IsZero()) pod_resources.EnsureObject(kRequests).SetMember(resource, total.ToString());
  }
  copy_limits(pod_resources);
}

void ApplyLimitRange(Value defaults, MutableValue pod) {
  std::vector<std::string> descriptions;
  const auto apply_defaults = [&](MutableValue container, ContainerIndex index) {
    for (const std::string_view field_name : {kRequests, kLimits}) {
      if (!container.IsObject() || defaults[field_name].empty()) continue;
      std::vector<std::string_view> added =
          CopyMissingMembers(container.EnsureObject("resources"), field_name, defaults[field_name]);
      if (added.empty()) continue;
      std::ranges::sort(added);
      descriptions.push_back(fmt::format(
          "{} {} for {}container {}", JoinStrings(added, ", "), field_name == kLimits ? "limit" : "request",
          index.list_name == kContainers ? "" : "init ", container["name"].AsString()));
    }
  };
  for (const std::string_view list : {kContainers, kInitContainers})
    ForEachContainerIn(list, pod, apply_defaults);
  if (!descriptions.empty()) {
    SetAnnotation(pod, kLimitRangerAnnotation, "LimitRanger plugin set: " + JoinStrings(descriptions, "; "));
  }
}

}  // namespace

struct PodDefaults::ContainerDefaults {
  // A LimitRange from a file may lack the defaults that the API server applies to LimitRanges.
  explicit ContainerDefaults(Value range) {
    const MutableValue root = resources.GetMutableRoot();
    for (const Value limit : range["spec"]["limits"].GetItems()) {
      if (limit["type"].AsString() != "Container") continue;
      for (const std::string_view source_field : {"default", "max"})
        CopyMissingMembers(root, kLimits, limit[source_field]);
      for (const std::string_view source_field : {"defaultRequest", "default", "max", "min"}) {
        CopyMissingMembers(root, kRequests, limit[source_field]);
      }
    }
    for (const MutableValue quantities : root.GetMembers()) CanonicalizeQuantities(quantities);
  }

  Document resources{Literal::MakeObject()};
};
struct PodDefaults::ContainerDefaultsStore : IndexedStore<ContainerDefaults> {
  ContainerDefaultsStore() : IndexedStore(LimitRangeStore().GetListOptions(), GetNamespaceKey) {}
};

struct PodDefaults::Priority : PriorityClass {
  explicit Priority(Value object)
      : PriorityClass(object), is_default(object["globalDefault"].AsBool().value_or(false)) {}

  bool is_default;
};
struct PodDefaults::PriorityStore : IndexedStore<Priority> {
  static std::string_view GetDefaultKey(const CachedObject<Priority>& object) {
    return object.is_default ? "default" : "";
  }
  PriorityStore() : IndexedStore(PriorityClassStore().GetListOptions(), GetDefaultKey) {}
};

struct PodDefaults::Overhead {
  explicit Overhead(Value runtime_class) : quantities(runtime_class["overhead"]["podFixed"]) {
    CanonicalizeQuantities(quantities.GetMutableRoot());
  }

  Document quantities;
};
struct PodDefaults::OverheadStore : IndexedStore<Overhead> {
  OverheadStore() : IndexedStore({.resource = GetRuntimeClassResource()}) {}
};

PodDefaults::PodDefaults(StoreRegistry& stores)
    : limit_ranges_(stores.Require<ContainerDefaultsStore>()),
      priority_classes_(stores.Require<PriorityStore>()),
      runtime_classes_(stores.Require<OverheadStore>()) {}

std::vector<std::string> PodDefaults::Apply(ReviewContext& review, MutableValue pod) const {
  const MutableValue spec = pod.EnsureObject("spec");
  if (spec["schedulerName"].AsString().empty()) spec.SetMember("schedulerName", "default-scheduler");
  // A profile's patch is merged into an existing map, but copied as is if the map is missing.
  spec.EnsureObject("securityContext");
  ForEachContainer(pod, [](MutableValue container, ContainerIndex) {
    if (container.IsObject()) container.EnsureObject("resources");
  });
  ApplyRequestDefaults(pod);
  const auto ranges = limit_ranges_.ListByIndex(review.GetRequest().namespace_name);
  for (const auto& range : *ranges) ApplyLimitRange(range->resources.GetRoot(), pod);
  std::vector<std::string> missing;
  if (!SetPriority(review, spec))
    missing.push_back("PriorityClass " + QuoteString(spec["priorityClassName"].AsString()));
  if (!SetOverhead(review, spec))
    missing.push_back("RuntimeClass " + QuoteString(spec["runtimeClassName"].AsString()));
  return missing;
}

bool PodDefaults::SetPriority(ReviewContext& review, MutableValue spec) const {
  const auto set = [spec](int64_t value, std::string_view policy = "PreemptLowerPriority") {
    if (!spec["priority"]) spec.SetMember("priority", value);
    if (!spec["preemptionPolicy"]) spec.SetMember("preemptionPolicy", policy);
    return true;
  };
  const std::string_view name = spec["priorityClassName"].AsString();
  if (name == "system-cluster-critical") return set(2'000'000'000);
  if (name == "system-node-critical") return set(2'000'001'000);
  if (!name.empty()) {
    const auto priority_class = review.Find(priority_classes_, "", name);
    return priority_class != nullptr && set(priority_class->value, priority_class->preemption_policy);
  }
  const auto defaults = priority_classes_.ListByIndex("default");
  if (defaults->empty()) return set(0);
  const auto lowest =
      *std::ranges::min_element(*defaults, {}, [](const auto& object) { return object->value; });
  spec.SetMember("priorityClassName", lowest->id.GetName());
  return set(lowest->value, lowest->preemption_policy);
}

bool PodDefaults::SetOverhead(ReviewContext& review, MutableValue spec) const {
  const std::string_view name = spec["runtimeClassName"].AsString();
  if (name.empty()) return true;
  const auto runtime_class = review.Find(runtime_classes_, "", name);
  if (runtime_class != nullptr && runtime_class->quantities.GetRoot())
    spec.SetMember("overhead", runtime_class->quantities.GetRoot());
  return runtime_class != nullptr;
}

}  // namespace usher
