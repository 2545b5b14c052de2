#include <functional>

#include <fmt/core.h>

#include "admission/hooks/node_hooks.h"
#include "model/apimachinery/decode.h"
#include "model/koordinator/node_names.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resource_list.h"
#include "mutators/common/node_scaling.h"
#include "mutators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kAmplify{"node.amplify", Severity::kWarn,
                        "A node's amplified allocatable would overflow, so it is not amplified"};

void AmplifyAllocatable(ReviewContext& review, MutableValue node) {
  static const Schema kSchema = Schema::MakeMap(Schema::MakeNumber());
  const std::string_view ratios_json = GetAnnotations(node)[kAmplificationAnnotation].AsString();
  if (ratios_json.empty()) return RemoveAnnotation(node, kRawAllocatableAnnotation);
  const DecodeResult ratios = DecodeJson(ratios_json, kSchema);
  if (ratios.is_malformed) return;
  const Value stored = review.GetRequest().old_object["status"]["allocatable"];
  const std::string_view raw_json = GetAnnotations(node)[kRawAllocatableAnnotation].AsString();
  const ResourceList recorded = ResourceList::Parse(raw_json).value_or(ResourceList());
  ResourceList raw;
  for (const std::string_view resource : {kCpu, kMemory}) {
    const MutableValue value = node["status"]["allocatable"][resource];
    const std::optional<Quantity> incoming = Quantity::FromJson(value);
    if (!incoming) continue;
    const double ratio = ratios.GetValue()[resource].AsNumber().value_or(1);
    const auto amplify = std::bind_back(ScaleQuantity, ratio, Precision::kMilli);
    const Quantity unscaled = GetUnscaledQuantity(*incoming, Quantity::FromJson(stored[resource]),
                                                  recorded.Find(resource), amplify);
    const std::optional<Quantity> amplified = amplify(unscaled);
    if (!amplified) {
      review.Warn(kAmplify, FieldPath("status.allocatable").Key(resource), unscaled.ToString(),
                  fmt::format("overflows with ratio {}, so it is not amplified; lower the ratio in {}", ratio,
                              kAmplificationAnnotation));
    }
    SetQuantityIfChanged(value, amplified.value_or(unscaled));
    raw.Set(resource, unscaled);
  }
  if (!raw.empty()) SetAnnotation(node, kRawAllocatableAnnotation, raw.ToJson());
}

}  // namespace

Plugin MakeNodeAmplificationPlugin(PluginContext& /*context*/) {
  return {.name = "node-amplification",
          .summary = "Multiplies a node's allocatable cpu and memory by Koordinator's amplification ratios",
          .opt_in = true,
          .mutation_scope = handover::MutationScope::kKoordinatorNodes,
          .rules = {&kAmplify},
          .hooks = {MakeNodeStatusMutationHook(AmplifyAllocatable)}};
}

}  // namespace usher::koordinator
