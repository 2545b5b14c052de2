#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "admission/hooks/node_hooks.h"
#include "base/go_scalars.h"
#include "model/kubernetes/pod.h"
#include "mutators/common/node_scaling.h"
#include "mutators/katalyst/plugins.h"

namespace usher::katalyst {
namespace {

constexpr std::string_view kOvercommitFields[] = {"capacity", "allocatable"};

// Returns the key of an annotation such as original_capacity_cpu, which holds the quantity that the kubelet
// reported, or overcommit_capacity_cpu, in which Katalyst's controller overrides the scaled quantity.
std::string MakeOvercommitKey(std::string_view prefix, std::string_view field, std::string_view resource) {
  return fmt::format("katalyst.kubewharf.io/{}_{}_{}", prefix, field, resource);
}

// Returns the lower of the static and realtime ratios; 1 if either is malformed; nullopt with no static one.
std::optional<double> ReadOvercommitRatio(Value annotations, std::string_view resource) {
  const Value configured = annotations[fmt::format("katalyst.kubewharf.io/{}_overcommit_ratio", resource)];
  if (!configured.Exists()) return std::nullopt;
  const Value realtime =
      annotations[fmt::format("katalyst.kubewharf.io/realtime_{}_overcommit_ratio", resource)];
  const double ratio = ParseFloat(configured.AsString()).value_or(NAN);
  const double realtime_ratio = realtime.Exists() ? ParseFloat(realtime.AsString()).value_or(NAN) : ratio;
  return std::isnan(ratio) || std::isnan(realtime_ratio) ? 1 : std::min(ratio, realtime_ratio);
}

void OvercommitResource(MutableValue node, Value old_node, std::string_view resource, Precision precision) {
  struct Update {
    MutableValue value;
    Quantity unscaled;
    std::optional<Quantity> scaled;  // nullopt on overflow.
  };
  const auto read_annotation = [&](std::string_view prefix, std::string_view field) {
    return Quantity::Parse(GetAnnotations(node)[MakeOvercommitKey(prefix, field, resource)].AsString());
  };
  const std::optional<double> ratio = ReadOvercommitRatio(GetAnnotations(node), resource);
  // The API server would reject a negative override, and with it the kubelet's status update.
  const auto has_override = [&](auto field) { return read_annotation("overcommit", field) >= Quantity(); };
  const bool is_overridden = ratio && std::ranges::all_of(kOvercommitFields, has_override);
  std::vector<Update> updates;
  for (const std::string_view field : kOvercommitFields) {
    const MutableValue value = node["status"][field][resource];
    const std::optional<Quantity> incoming = Quantity::FromJson(value);
    if (!incoming) continue;
    const auto scale = [&](const Quantity& quantity) {
      return is_overridden ? read_annotation("overcommit", field)
                           : ScaleQuantity(quantity, ratio.value_or(1), precision);
    };
    const std::optional<Quantity> stored = Quantity::FromJson(old_node["status"][field][resource]);
    const auto unscaled = GetUnscaledQuantity(*incoming, stored, read_annotation("original", field), scale);
    SetAnnotation(node, MakeOvercommitKey("original", field, resource), unscaled.ToString());
    updates.push_back({value, unscaled, scale(unscaled)});
  }
  // If either product overflows, neither is used, so that allocatable cannot exceed capacity.
  const bool has_overflow = std::ranges::any_of(updates, [](const Update& update) { return !update.scaled; });
  for (const auto& [value, unscaled, scaled] : updates)
    SetQuantityIfChanged(value, has_overflow ? unscaled : *scaled);
}

}  // namespace

Plugin MakeNodeOvercommitPlugin(PluginContext& /*context*/) {
  const auto mutate = [](ReviewContext& review, MutableValue node) {
    OvercommitResource(node, review.GetRequest().old_object, kCpu, Precision::kMilli);
    OvercommitResource(node, review.GetRequest().old_object, kMemory, Precision::kUnit);
  };
  return {.name = "node-overcommit",
          .summary = "Multiplies a node's capacity and allocatable by Katalyst's overcommit ratios",
          .opt_in = true,
          .mutation_scope = handover::MutationScope::kKatalystNodes,
          .hooks = {MakeNodeStatusMutationHook(mutate)}};
}

}  // namespace usher::katalyst
