#include <ranges>
#include <unordered_set>

#include "model/katalyst/resources.h"
#include "model/kubernetes/pod.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kRecommendField{"recommend.field", Severity::kDeny,
                               "A ResourceRecommend field has the wrong type"};
constexpr Rule kRecommendTarget{"recommend.target", Severity::kDeny,
                                "`targetRef` does not name a Deployment"};
constexpr Rule kAlgorithm{"recommend.algorithm", Severity::kDeny, "The algorithm is not `percentile`"};
constexpr Rule kContainerPolicy{
    "recommend.container", Severity::kDeny,
    "There is no container policy, or one has no name, a duplicate name or no resources"};
constexpr Rule kResourcePolicy{
    "recommend.resource", Severity::kDeny,
    "A resource policy is not for cpu or memory requests, or its buffer is outside 0 to 100"};

void ValidateRecommendTarget(Value spec, const FieldPath& spec_path, Findings& findings) {
  const Value target = spec["targetRef"];
  const FieldPath path = spec_path.Child("targetRef");
  if (target["name"].AsString().empty())
    findings.Deny(kRecommendTarget, path.Child("name"), {}, "Required value: the name of a Deployment");
  if (target["kind"].AsString() != "Deployment")
    findings.Deny(kRecommendTarget, path.Child("kind"), target["kind"], R"(must be "Deployment")");
}

void ValidateRecommendContainers(Value spec, const FieldPath& spec_path, Findings& findings) {
  const Value policies = spec["resourcePolicy"]["containerPolicies"];
  const FieldPath path = spec_path.Child("resourcePolicy.containerPolicies");
  if (policies.empty()) findings.Deny(kContainerPolicy, path, {}, "Required value: at least one policy");
  std::unordered_set<std::string_view> names;
  for (const auto [index, policy] : std::views::enumerate(policies.GetItems())) {
    const FieldPath name_path = path.Index(index).Child("containerName");
    if (const std::string_view name = policy["containerName"].AsString(); name.empty()) {
      findings.Deny(kContainerPolicy, name_path, {}, R"(Required value: the name of a container, or "*")");
    } else if (!names.insert(name).second) {
      findings.Deny(kContainerPolicy, name_path, name,
                    "must be unique; remove one of this container's policies");
    }
    if (policy["controlledResourcesPolicies"].empty()) {
      findings.Deny(kContainerPolicy, path.Index(index).Child("controlledResourcesPolicies"), {},
                    "Required value: a policy for cpu or memory");
    }
  }
}

void ValidateResourceName(Value policy, const FieldPath& path, Findings& findings) {
  constexpr std::string_view kNames[] = {kCpu, kMemory};
  ValidateEnum(Literal(policy["resourceName"].AsString()).GetValue(), kNames, kResourcePolicy,
               Severity::kDeny, path.Child("resourceName"), findings);
}

Schema MakeRecommendSchema() {
  const Schema resource = Schema::MakeStruct({
      {"resourceName", Schema::MakeString()},
      {"controlledValues", Schema::MakeString().WithEnum({"RequestsOnly"}, kResourcePolicy)},
      {"bufferPercent", Schema::MakeInt32().WithRange({.min = 0, .max = 100}, kResourcePolicy)},
  });
  const Schema container = Schema::MakeStruct({
      {"containerName", Schema::MakeString()},
      {"controlledResourcesPolicies", Schema::MakeList(resource.WithCheck(ValidateResourceName))},
  });
  const Schema algorithm = Schema::MakeString().WithEnum({"percentile", ""}, kAlgorithm);
  const Schema policy =
      Schema::MakeStruct({{"algorithmPolicy", Schema::MakeStruct({{"algorithm", algorithm}})},
                          {"containerPolicies", Schema::MakeList(container)}});
  return Schema::MakeStruct({{"targetRef", MakeWorkloadRefSchema()}, {"resourcePolicy", policy}})
      .WithCheck(ValidateRecommendTarget)
      .WithCheck(ValidateRecommendContainers);
}

}  // namespace

Plugin MakeKatalystRecommendPlugin(PluginContext& /*context*/) {
  return {.name = "katalyst-recommend",
          .summary = "Validates ResourceRecommends",
          .rules = {&kRecommendField, &kRecommendTarget, &kAlgorithm, &kContainerPolicy, &kResourcePolicy},
          .hooks = {MakeSpecValidationHook(MakeControllerWebhook(),
                                           MakeNamespacedResource("recommendation", "ResourceRecommend"),
                                           MakeSpecValidator(MakeRecommendSchema(), kRecommendField))}};
}

}  // namespace usher::katalyst
