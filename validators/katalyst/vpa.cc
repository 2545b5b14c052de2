#include <fmt/core.h>

#include "cache/kinds/katalyst_workloads.h"
#include "model/katalyst/resources.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kVpaField{"vpa.field", Severity::kDeny, "A Katalyst VPA field has the wrong type"};
constexpr Rule kVpaContainerName{"vpa.container-name", Severity::kDeny, "A policy has no `containerName`"};
constexpr Rule kVpaResource{"vpa.resource", Severity::kDeny, "A controlled resource is not cpu or memory"};
constexpr Rule kVpaMinMax{"vpa.min-max", Severity::kDeny,
                          "The cpu or memory `minAllowed` exceeds `maxAllowed`"};
constexpr Rule kVpaOverlap{"vpa.target-overlap", Severity::kDeny, "Another VPA targets the same workload"};
constexpr Rule kVpaStrategy{"vpa.strategy", Severity::kWarn, "A VPA's strategy never resizes a running pod"};

void ValidateContainerPolicy(Value policy, const FieldPath& path, Findings& findings) {
  if (!policy["containerName"])
    findings.Deny(kVpaContainerName, path.Child("containerName"), {}, "Required value: a container name");
  for (const std::string_view resource : {kCpu, kMemory}) {
    const Value min = policy["minAllowed"][resource];
    const Value max = policy["maxAllowed"][resource];
    if (!min || !max || Quantity::FromJsonOrZero(min) <= Quantity::FromJsonOrZero(max)) continue;
    findings.Deny(kVpaMinMax, path.Child("minAllowed").Key(resource), min,
                  fmt::format("must not exceed maxAllowed[{}] ({})", resource,
                              Quantity::FromJsonOrZero(max).ToString()));
  }
}

void ValidateUpdatePolicy(Value policy, const FieldPath& path, Findings& findings) {
  const Value updating = policy["podUpdatingStrategy"];
  if (updating.AsString() == "Recreate")
    findings.Warn(kVpaStrategy, path.Child(updating.GetKey()), updating,
                  "resizes no running pod; use Inplace");
  const Value matching = policy["podMatchingStrategy"];
  if (!matching.AsString().empty() && matching.AsString() != "All")
    findings.Warn(kVpaStrategy, path.Child(matching.GetKey()), matching, "resizes no running pod; use All");
}

Schema MakeVpaSchema() {
  const Schema text = Schema::MakeString();
  const Schema container = Schema::MakeStruct({
      {"containerName", text},
      {"controlledResources", Schema::MakeList(text.WithEnum({kCpu, kMemory}, kVpaResource))},
      {"minAllowed", Schema::MakeMap(Schema::MakeQuantity())},
      {"maxAllowed", Schema::MakeMap(Schema::MakeQuantity())},
  });
  const Schema containers = Schema::MakeList(container.WithCheck(ValidateContainerPolicy));
  const Schema update = Schema::MakeStruct({{"podUpdatingStrategy", text}, {"podMatchingStrategy", text}});
  return Schema::MakeStruct({{"targetRef", MakeWorkloadRefSchema()},
                             {"updatePolicy", update.WithCheck(ValidateUpdatePolicy)},
                             {"resourcePolicy", Schema::MakeStruct({{"containerPolicies", containers}})}});
}

// The workload that a VPA targets, as "namespace/group/kind/name".
struct VpaTarget {
  explicit VpaTarget(Value object) {
    const WorkloadRef target(object["spec"]["targetRef"]);
    key = fmt::format("{}/{}/{}/{}", object["metadata"]["namespace"].AsString(),
                      ApiResource::ParseGroup(target.api_version), target.kind, target.name);
  }

  std::string key;
};

constexpr std::string_view kVpaSpecFields[] = {"targetRef"};
constexpr ConflictDomain kVpaDomain{"katalyst-vpas", "", kVpaSpecFields};

struct VpaTargetStore : PeerStore<VpaTarget> {
  VpaTargetStore()
      : PeerStore(GetVpaResource(), kVpaDomain,
                  [](const CachedObject<VpaTarget>& target) { return std::vector{target.key}; }) {}
};

void ValidateVpaTargetUnique(ReviewContext& review, Value object, const VpaTargetStore& store) {
  const ObjectId id = GetRequestObjectId(review, object);
  const auto others = review.ListPeers(store, VpaTarget(object).key);
  if (!others) return;
  for (const auto& other : *others) {
    if (other->id.GetKey() == id.GetKey()) continue;
    review.Deny(kVpaOverlap, FieldPath("spec.targetRef"), object["spec"]["targetRef"],
                fmt::format("is also the target of VPA {}; edit or delete that VPA", other->id.GetName()));
  }
}

}  // namespace

Plugin MakeKatalystVpaPlugin(PluginContext& context) {
  const auto& store = context.Require<VpaTargetStore>();
  const auto validate = [spec = MakeVpaSchema(), &store](ReviewContext& review, Value object) {
    ValidateSpec(object, spec, kVpaField, review);
    ValidateVpaTargetUnique(review, object, store);
  };
  return {.name = "katalyst-vpa",
          .summary = "Validates KatalystVerticalPodAutoscalers",
          .rules = {&kVpaField, &kVpaContainerName, &kVpaResource, &kVpaMinMax, &kVpaOverlap, &kVpaStrategy},
          .hooks = {MakeSpecValidationHook(MakeControllerWebhook(), GetVpaResource(), validate)}};
}

}  // namespace usher::katalyst
