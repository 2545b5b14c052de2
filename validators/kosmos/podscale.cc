#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/podscale_hooks.h"
#include "cache/kinds/kosmos.h"
#include "json/json_writer.h"
#include "model/kosmos/resources.h"
#include "validators/kosmos/plugins.h"

namespace usher::kosmos {
namespace {

constexpr Rule kScaleNamespace{"podscale.namespace", Severity::kDeny,
                               "A PodScale references a pod in another namespace"};
constexpr Rule kDesired{"podscale.desired", Severity::kDeny,
                        "A PodScale's desired cpu or memory is not a positive quantity"};
constexpr Rule kScaleContainer{"podscale.container", Severity::kDeny,
                               "A PodScale's pod exists, and has no container of that name"};
constexpr Rule kDuplicate{"podscale.duplicate", Severity::kDeny, "Another PodScale has the same container"};
constexpr Rule kImmutable{"podscale.immutable", Severity::kDeny, "A PodScale's pod or container changes"};
constexpr Rule kReferences{"podscale.references", Severity::kWarn,
                           "A PodScale's ServiceLevelAgreement or pod does not exist yet"};

void ValidateDesired(ReviewContext& review, Value desired) {
  for (const Resource resource : kResources) {
    const Value quantity = desired[GetResourceName(resource)];
    if (!quantity.Exists() || ReadAmount(resource, quantity) > 0) continue;
    review.Deny(kDesired, FieldPath("spec.desired").Key(GetResourceName(resource)), quantity,
                "must be a positive quantity, such as 500m or 256Mi; omit it to use the SLA's default");
  }
}

void ValidateImmutableFields(ReviewContext& review, Value spec, Value old_spec) {
  for (const std::string_view field : {"pod", "container"}) {
    const std::string_view old_value = old_spec[field].AsString();
    if (spec[field].AsString() == old_value) continue;
    review.Deny(kImmutable, FieldPath("spec").Child(field), spec[field],
                fmt::format("field is immutable (was {}); recreate the PodScale", QuoteString(old_value)));
  }
}

// The container that a PodScale references.
struct ScaleTarget {
  explicit ScaleTarget(Value object) {
    const PodScale scale(object);
    key = fmt::format("{} {} {}", scale.pod_key, scale.pod_namespace, scale.container);
  }

  std::string key;
};

constexpr std::string_view kScaleSpecFields[] = {"namespace", "pod", "container"};
constexpr ConflictDomain kScaleDomain{"podscales", "", kScaleSpecFields};

struct ScaleTargetStore : PeerStore<ScaleTarget> {
  ScaleTargetStore()
      : PeerStore(GetPodScaleResource(), kScaleDomain,
                  [](const CachedObject<ScaleTarget>& target) { return std::vector{target.key}; }) {}
};

void ValidateUnique(const ScaleTargetStore& targets, const PodScaleStore& scales, ReviewContext& review,
                    Value object, const CachedObject<PodScale>& scale) {
  const auto is_other = [&](const auto& other) { return other->id.GetKey() != scale.id.GetKey(); };
  const std::string key = ScaleTarget(object).key;
  // Recommenders update PodScales continuously. An update that keeps its container cannot add a duplicate, so
  // it is only coordinated if the cache shows one.
  if (const Value old_object = review.GetRequest().old_object;
      old_object && ScaleTarget(old_object).key == key) {
    const auto is_duplicate = [&](const auto& other) {
      return is_other(other) && other->HasSameContainer(scale);
    };
    if (std::ranges::none_of(*scales.ListByIndex(scale.pod_key), is_duplicate)) return;
  }
  const auto peers = review.ListPeers(targets, key).value_or(ScaleTargetStore::ObjectList());
  const auto duplicate = std::ranges::find_if(peers, is_other);
  if (duplicate == peers.end()) return;
  review.Deny(kDuplicate, FieldPath("spec.container"), scale.container,
              fmt::format("PodScale {} already references this container of pod {}; edit or delete it",
                          (*duplicate)->id.GetName(), QuoteString(scale.GetPodName())));
}

void ValidatePodReference(const PodStore& pods, ReviewContext& review, const PodScale& scale) {
  if (scale.IsCrossNamespace()) {
    review.Deny(kScaleNamespace, FieldPath("spec.namespace"), scale.pod_namespace,
                fmt::format("must be {}, the namespace of the PodScale", QuoteString(scale.GetNamespace())));
  } else if (const PodStore::ObjectPtr pod = FindPod(review, pods, scale); pod == nullptr) {
    review.Warn(kReferences, FieldPath("spec.pod"), scale.GetPodName(),
                "no such pod in this namespace; the PodScale takes effect when the pod is created");
  } else if (!pod->FindContainerRequests(scale.container)) {
    review.Deny(kScaleContainer, FieldPath("spec.container"), scale.container,
                fmt::format("must be one of the containers of pod {}: {}", scale.GetPodName(),
                            JoinStrings(pod->GetContainerNames(), ", ")));
  }
}

}  // namespace

Plugin MakePodScaleValidationPlugin(PluginContext& context) {
  const auto validate = [&targets = context.Require<ScaleTargetStore>(),
                         &scales = context.Require<PodScaleStore>(), &slas = context.Require<SlaStore>(),
                         &pods = context.Require<PodStore>()](ReviewContext& review, Value object) {
    const CachedObject<PodScale> scale(object);
    const Value spec = object["spec"];
    ValidateDesired(review, spec["desired"]);
    if (const Value old = review.GetRequest().old_object) ValidateImmutableFields(review, spec, old["spec"]);
    ValidatePodReference(pods, review, scale);
    ValidateUnique(targets, scales, review, object, scale);
    if (slas.Find(scale.sla_key) != nullptr) return;
    review.Warn(kReferences, FieldPath("spec.serviceLevelAgreement"), spec["serviceLevelAgreement"],
                "no such ServiceLevelAgreement in this namespace; no bounds apply until it is created");
  };
  return {.name = "podscale-validation",
          .summary = "Validates a PodScale's desired resources and its reference to a container",
          .rules = {&kScaleNamespace, &kDesired, &kScaleContainer, &kDuplicate, &kImmutable, &kReferences},
          .hooks = {{.phase = Phase::kValidate,
                     .webhook = MakePodScaleWebhook(),
                     .rule = MakePodScaleRule(),
                     .validate = validate}}};
}

}  // namespace usher::kosmos
