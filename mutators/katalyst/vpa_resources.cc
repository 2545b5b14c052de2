#include <unordered_map>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/katalyst_workloads.h"
#include "model/apimachinery/decode.h"
#include "model/katalyst/names.h"
#include "mutators/common/resize_check.h"
#include "mutators/katalyst/plugins.h"

namespace usher::katalyst {
namespace {

constexpr Rule kVpaBounds{
    "fix.vpa-bounds", Severity::kWarn,
    "A recommendation is not applied, because a LimitRange or a rule would reject the pod"};

// One entry for each regular container.
using ResizePlan = std::vector<std::optional<Recommendation>>;

// Returns the VPA of the first ancestor that has one; nullptr if there is none or that ancestor disables it.
const CachedObject<Vpa>* FindVpa(const std::vector<Ancestor>& ancestors, const VpaStore::ObjectList& vpas) {
  for (const Ancestor& ancestor : ancestors) {
    const CachedObject<Workload>& workload = *ancestor.workload;
    const std::string_view name = workload.id.GetName();
    const auto found = std::ranges::find_if(vpas, [&](const VpaStore::ObjectPtr& vpa) {
      return vpa->target.IsReferenceTo(ancestor.kind, name) &&
             (!workload.vpa_name || vpa->id.GetName() == *workload.vpa_name);
    });
    if (found != vpas.end()) return workload.enables_vpa ? found->get() : nullptr;
  }
  return nullptr;
}

// Returns the recommendations of `vpa`, or else of the pod's resize annotation; empty if that is malformed.
ResizePlan MakeResizePlan(Value pod, const Vpa& vpa) {
  static const Schema kList = Schema::MakeMap(Schema::MakeQuantity());
  static const Schema kSchema = Schema::MakeMap(Schema::MakeStruct({{kRequests, kList}, {kLimits, kList}}));
  const std::string_view annotation = GetAnnotations(pod)[kResizeAnnotation].AsString();
  const DecodeResult resize = DecodeJson(annotation.empty() ? "{}" : annotation, kSchema);
  if (resize.is_malformed) return {};
  std::unordered_map<std::string_view, Value> annotated;
  for (const Value entry : resize.GetValue().GetMembers()) annotated[entry.GetKey()] = entry;

  ResizePlan plan;
  for (const Value container : pod["spec"][kContainers].GetItems()) {
    const std::string_view name = container["name"].AsString();
    std::optional<Recommendation>& entry = plan.emplace_back();
    if (const auto* recommended = vpa.FindRecommendation(pod["metadata"]["name"].AsString(), name)) {
      entry = *recommended;
    } else if (const auto found = annotated.find(name); found != annotated.end()) {
      entry.emplace(found->second[kRequests], found->second[kLimits]);
    }
  }
  return plan;
}

void ApplyPlan(const ResizePlan& plan, MutableValue pod) {
  ForEachContainerIn(kContainers, pod, [&](MutableValue container, ContainerIndex location) {
    const std::optional<Recommendation>& entry = plan[location.index];
    for (size_t i = 0; entry && i < Recommendation::kResources.size(); ++i) {
      const std::string_view name = Recommendation::kResources[i];
      const auto set_quantity = [&](std::string_view field, const std::optional<Quantity>& quantity) {
        if (quantity)
          container.EnsureObject("resources").EnsureObject(field).SetMember(name, quantity->ToString());
      };
      set_quantity(kRequests, entry->requests[i]);
      set_quantity(kLimits, entry->limits[i]);
      // The API server applies this default after the webhook, and it affects the QoS class.
      if (entry->limits[i]) DefaultRequestToLimit(container["resources"], name);
    }
  });
}

// Returns whether the API server would accept the quantities of `name` in `pod`. Removes spec.resources.
bool HasValidQuantities(MutableValue pod, Value pod_level, std::string_view name) {
  const auto exceeds = [](const Quantity& quantity, Value bound) {
    return bound && quantity > Quantity::FromJsonOrZero(bound);
  };
  for (const Value container : pod["spec"][kContainers].GetItems()) {
    const Value limit = container["resources"][kLimits][name];
    const Quantity request = Quantity::FromJsonOrZero(container["resources"][kRequests][name]);
    if (request.IsNegative() || exceeds(request, limit)) return false;
    if (exceeds(Quantity::FromJsonOrZero(limit), pod_level[kLimits][name])) return false;
  }
  if (!pod_level) return true;
  pod["spec"].RemoveMember("resources");
  const Quantity total = ComputePodTotal(pod, kRequests, name);
  return !exceeds(total, pod_level[kRequests][name]) && !exceeds(total, pod_level[kLimits][name]);
}

void ResizeNewPod(const VpaStore& vpas, const WorkloadLister& workloads, const ConstraintStores& stores,
                  ReviewContext& review, MutableValue pod) {
  const std::string_view namespace_name = review.GetRequest().namespace_name;
  const auto candidates = vpas.ListByIndex(namespace_name);
  if (candidates->empty()) return;
  const auto* vpa = FindVpa(workloads.ListAncestors(review, namespace_name, pod), *candidates);
  if (vpa == nullptr || !vpa->resizes_new_pods) return;
  const ResizePlan plan = MakeResizePlan(pod, *vpa);
  if (plan.empty()) return;

  Document copy = Document::Fork(pod);
  const MutableValue resized = copy.GetMutableRoot();
  const size_t old_edit_count = copy.GetEditCount();
  ApplyPlan(plan, resized);
  if (copy.GetEditCount() == old_edit_count) return;
  const bool keeps_qos_class = ComputeKubeQos(resized) == ComputeKubeQos(pod);
  if (const std::string violation = FindResizeViolation(review, stores, resized); !violation.empty()) {
    return review.Warn(
        kVpaBounds, FieldPath("spec.containers[*].resources"), {},
        fmt::format("the recommendation of KatalystVerticalPodAutoscaler {} is not applied: {}; "
                    "restrict the recommendation in its spec.resourcePolicy",
                    vpa->id.GetName(), violation));
  }
  const Value pod_level = pod["spec"]["resources"];
  if (keeps_qos_class && HasValidQuantities(resized, pod_level, kCpu) &&
      HasValidQuantities(resized, pod_level, kMemory))
    ApplyPlan(plan, pod);
}

}  // namespace

Plugin MakeKatalystVpaResourcesPlugin(PluginContext& context) {
  const auto vpas = std::cref(context.Require<VpaStore>());
  const WorkloadLister workloads(context, context.GetSettings().katalyst);
  return {.name = "katalyst-vpa-resources",
          .summary = "Sets a new pod's cpu and memory to the recommendation of its workload's Katalyst VPA",
          .mutation_scope = handover::MutationScope::kKatalystPods,
          .rules = {&kVpaBounds},
          .hooks = {MakePodMutationHook(context.GetSettings(), std::bind_front(ResizeNewPod, vpas, workloads,
                                                                               ConstraintStores(context)))}};
}

}  // namespace usher::katalyst
