// Warns of resource names, units and metadata keys that Koordinator ignores or misreads.

#include <algorithm>
#include <ranges>
#include <span>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "base/spelling.h"
#include "json/json_writer.h"
#include "model/koordinator/names.h"
#include "model/koordinator/pod_labels.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kMillicoreUnit{"resource.millicore-unit", Severity::kWarn,
                              "`batch-cpu` or `mid-cpu`, which count millicores, is a fraction or 1 to 9"};
constexpr Rule kUnknownResourceName{"resource.unknown-name", Severity::kWarn,
                                    "A resource name is a near miss of one of Koordinator's"};
constexpr Rule kMisplacedKey{"pod.misplaced-key", Severity::kWarn,
                             "A Koordinator label is set as an annotation, or an annotation as a label"};
constexpr Rule kIsolationProvider{"gpu.isolation-provider", Severity::kWarn,
                                  "The label `koordinator.sh/gpu-isolation-provider` is not `HAMi-core`"};

constexpr std::string_view kIsolationProviderLabel = "koordinator.sh/gpu-isolation-provider";

constexpr std::string_view kKnownResources[] = {kBatchCpu, kBatchMemory, kMidCpu,        kMidMemory,
                                                kGpu,      kGpuCore,     kGpuMemory,     kGpuShared,
                                                kRdma,     kFpga,        kGpuMemoryRatio};

// The annotations that users set on a pod for Koordinator to read.
constexpr std::string_view kPodAnnotationKeys[] = {
    kResourceSpecAnnotation,
    "gang.scheduling.koordinator.sh/groups",
    "gang.scheduling.koordinator.sh/match-policy",
    "gang.scheduling.koordinator.sh/min-available",
    "gang.scheduling.koordinator.sh/mode",
    "gang.scheduling.koordinator.sh/name",
    "gang.scheduling.koordinator.sh/network-topology-index",
    "gang.scheduling.koordinator.sh/network-topology-spec",
    "gang.scheduling.koordinator.sh/total-number",
    "gang.scheduling.koordinator.sh/waiting-time",
    "koordinator.sh/blkioQOS",
    "koordinator.sh/cpuBurst",
    "koordinator.sh/cpuQOS",
    "koordinator.sh/eviction-policy",
    "koordinator.sh/eviction-priority",
    "koordinator.sh/memoryQOS",
    "koordinator.sh/networkQOS",
    "koordinator.sh/oom-score-adj",
    "koordinator.sh/oom-score-adj-spec",
    "node.koordinator.sh/resctrl",
    "pod-group.scheduling.sigs.k8s.io/match-policy",
    "pod.koordinator.sh/pre-allocatable-priority",
    "pod.koordinator.sh/replace-resources",
    "scheduling.koordinator.sh/device-allocate-hint",
    "scheduling.koordinator.sh/device-joint-allocate",
    "scheduling.koordinator.sh/eviction-cost",
    "scheduling.koordinator.sh/exact-match-reservation",
    "scheduling.koordinator.sh/gpu-partition-spec",
    "scheduling.koordinator.sh/load-estimated-scaling-factors",
    "scheduling.koordinator.sh/load-estimated-seconds-after-initialized",
    "scheduling.koordinator.sh/load-estimated-seconds-after-pod-scheduled",
    "scheduling.koordinator.sh/network-topology-selector",
    "scheduling.koordinator.sh/numa-topology-spec",
    "scheduling.koordinator.sh/reservation-affinity",
    "scheduling.koordinator.sh/reservation-owners",
};

// Calls `visit(entry, find_path)` for each limit and request of `pod` under one of Koordinator's two
// prefixes. `find_path()` returns nullopt for a request that equals its limit, so that one mistake is
// reported once.
template <class Visit>
void ForEachPrefixedResource(Value pod, const Visit& visit) {
  ForEachContainer(pod, [&](Value container, ContainerIndex index) {
    const Value resources = container["resources"];
    // Limits come first, because the API server copies them to omitted requests.
    for (const std::string_view field_name : {kLimits, kRequests}) {
      for (const Value entry : resources[field_name].GetMembers()) {
        const std::string_view name = entry.GetKey();
        if (!name.starts_with("kubernetes.io/") && !name.starts_with("koordinator.sh/")) continue;
        const auto is_repeated = [&] { return field_name == kRequests && resources[kLimits][name] == entry; };
        visit(entry,
              [&] { return is_repeated() ? std::nullopt : std::optional(index.GetPath(field_name, name)); });
      }
    }
  });
}

void WarnOfMillicoreUnits(ReviewContext& review, Value pod) {
  ForEachPrefixedResource(pod, [&](Value entry, const auto& find_path) {
    const std::string_view name = entry.GetKey();
    if (name != kBatchCpu && name != kMidCpu && name != "koordinator.sh/batch-cpu") return;
    const Quantity quantity = Quantity::FromJsonOrZero(entry);
    if (quantity <= Quantity() || (quantity.IsInteger() && quantity >= Quantity(10))) return;
    // In a restored pod, or one that koord-manager has mutated, 5 can be the correct translation of 5m.
    if (quantity.IsInteger() && GetAnnotations(pod)[kExtendedResourcesAnnotation]) return;
    if (const std::optional<FieldPath> path = find_path()) {
      review.Warn(
          kMillicoreUnit, *path, entry,
          fmt::format("is a number of millicores, not of CPUs; write {} for the equivalent of cpu: {}",
                      quantity.ToMilli(), quantity.ToString()));
    }
  });
}

// Returns the resource of which `name` is a misspelling, a truncation or a copy under the other prefix, or
// "".
std::string_view FindIntendedResource(std::string_view name) {
  if (std::ranges::contains(kKnownResources, name) ||
      std::ranges::contains(kRenamedResources, name, &ResourceRename::old_name))
    return "";
  constexpr size_t kMaxDistance = 3;
  constexpr size_t kMinTruncatedSize = 5;
  const auto strip_prefix = [](std::string_view resource) { return resource.substr(resource.find('/') + 1); };
  const std::string_view suffix = strip_prefix(name);
  const std::string_view closest =
      FindClosestMatch(suffix, std::views::transform(kKnownResources, strip_prefix),
                       std::min(kMaxDistance, (suffix.size() + 1) / 3));
  const auto* match = std::ranges::find_if(kKnownResources, [&](std::string_view known) {
    if (!closest.empty()) return strip_prefix(known) == closest;
    return suffix.size() >= kMinTruncatedSize && strip_prefix(known).starts_with(suffix);
  });
  return match == std::end(kKnownResources) ? "" : *match;
}

void WarnOfUnknownResources(Value pod, Findings& findings) {
  ForEachPrefixedResource(pod, [&](Value entry, const auto& find_path) {
    const std::string_view intended = FindIntendedResource(entry.GetKey());
    if (intended.empty()) return;
    if (const std::optional<FieldPath> path = find_path()) {
      findings.Warn(kUnknownResourceName, *path, {},
                    fmt::format("Koordinator advertises no such resource on nodes; did you mean {}?",
                                QuoteString(intended)));
    }
  });
}

// Warns of each of `keys` that is in the map `wrong_map` of `metadata`, unless `right_map` has the same
// value.
void WarnOfMisplacedKeys(Value metadata, std::span<const std::string_view> keys, std::string_view wrong_map,
                         std::string_view right_map, Findings& findings) {
  for (const Value member : metadata[wrong_map].GetMembers()) {
    const std::string_view key = member.GetKey();
    if (!std::ranges::contains(keys, key) || metadata[right_map][key] == member) continue;
    findings.Warn(kMisplacedKey, FieldPath("metadata").Child(wrong_map).Key(key), member,
                  fmt::format("Koordinator reads this key only from {0}; move it to the {0}", right_map));
  }
}

void WarnOfIgnoredKeys(ReviewContext& review, Value pod) {
  WarnOfUnknownResources(pod, review);
  const Value metadata = pod["metadata"];
  WarnOfMisplacedKeys(metadata, kPodLabelKeys, "annotations", "labels", review);
  WarnOfMisplacedKeys(metadata, kPodAnnotationKeys, "labels", "annotations", review);
  const Value provider = metadata["labels"][kIsolationProviderLabel];
  if (!provider || provider.AsString() == "HAMi-core") return;
  review.Warn(kIsolationProvider, FieldPath::ForLabel(kIsolationProviderLabel), provider,
              R"(enables no GPU isolation; the only provider is "HAMi-core", and it is case-sensitive)");
}

}  // namespace

Plugin MakePodAdvicePlugin(PluginContext& context) {
  // The units are checked in the mutating phase, before translation writes amounts that the user did not.
  return {.name = "pod-advice",
          .summary = "Warns of pod resources, labels and annotations that Koordinator ignores or misreads",
          .rules = {&kMillicoreUnit, &kUnknownResourceName, &kMisplacedKey, &kIsolationProvider},
          .hooks = {MakePodMutationHook(context.GetSettings(), WarnOfMillicoreUnits),
                    MakePodValidationHook(context.GetSettings(), kCreate, WarnOfIgnoredKeys)}};
}

}  // namespace usher::koordinator
