#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "base/go_scalars.h"
#include "base/text.h"
#include "model/apimachinery/decode.h"
#include "model/katalyst/names.h"
#include "model/kubernetes/pod.h"
#include "validators/katalyst/plugins.h"

namespace usher::katalyst {
namespace {

constexpr Rule kQosLevel{"katalyst-qos.level", Severity::kDeny, "A pod's Katalyst QoS level is unknown"};
constexpr Rule kEnhancementFormat{"katalyst-qos.enhancement", Severity::kWarn,
                                  "An enhancement annotation is not a JSON object of strings"};
constexpr Rule kEnhancementValue{
    "katalyst-qos.enhancement-value", Severity::kWarn,
    "An enhancement value is invalid, would be clamped, or does not apply to the pod's QoS level"};
constexpr Rule kDedicatedNuma{"katalyst-qos.dedicated-numa", Severity::kDeny,
                              "A `dedicated_cores` pod does not enable NUMA binding"};
constexpr Rule kQosResources{"katalyst-qos.resources", Severity::kWarn,
                             "A pod's resources do not match its QoS level, or have obsolete names"};

// The annotations that refine a pod's QoS level. Each contains a JSON object of strings.
constexpr std::string_view kMemoryEnhancement = "katalyst.kubewharf.io/memory_enhancement";
constexpr std::string_view kCpuEnhancement = "katalyst.kubewharf.io/cpu_enhancement";
constexpr std::string_view kNetworkEnhancement = "katalyst.kubewharf.io/network_enhancement";
constexpr std::string_view kEnhancementAnnotations[] = {kMemoryEnhancement, kCpuEnhancement,
                                                        kNetworkEnhancement};

struct PodQos {
  bool HasLevelOtherThan(std::string_view name) const { return !level.empty() && level != name; }

  std::string_view level;  // Empty if the annotation is not a Katalyst QoS level.
  bool has_numa_binding = false;
};

std::optional<double> ParseFiniteNumber(std::string_view value) {
  const std::optional<double> number = ParseFloat(value);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

// Each function from here to kEnhancementKeys returns the error message for `value`, or "" if it is valid.

std::string ValidateChoice(std::string_view value, std::initializer_list<std::string_view> choices) {
  return std::ranges::contains(choices, value) ? "" : "must be one of " + JoinStrings(choices, ", ");
}

std::string ValidateBoolean(std::string_view value, const PodQos& /*qos*/) {
  return ValidateChoice(value, {"true", "false"});
}

std::string ValidateNumaExclusive(std::string_view value, const PodQos& qos) {
  if (value != "true") return ValidateBoolean(value, qos);
  if (qos.has_numa_binding && !qos.HasLevelOtherThan(kDedicatedCores)) return "";
  return R"(applies only to a dedicated_cores pod with numa_binding "true")";
}

std::string ValidateRssThreshold(std::string_view value, const PodQos& /*qos*/) {
  return ParseFiniteNumber(value).value_or(0) > 0 ? "" : "must be a number greater than 0";
}

std::string ValidateOomPriority(std::string_view value, const PodQos& qos) {
  constexpr int64_t kTopPriority = 300;
  const std::optional<int64_t> priority = ParseInt64(value);
  if (!priority) return "must be an integer";
  if (*priority == kTopPriority || qos.level.empty()) return "";
  // Each level has a range of 100 priorities, in the order of kQosLevels and starting at -100.
  const int64_t min = (100 * (std::ranges::find(kQosLevels, qos.level) - std::begin(kQosLevels))) - 100;
  const int64_t max = min + 99;
  if (*priority >= min && *priority <= max) return "";
  return fmt::format("would be clamped; a {} pod may have {} to {}, or {}", qos.level, min, max,
                     kTopPriority);
}

std::string ValidateCpusetPool(std::string_view /*value*/, const PodQos& qos) {
  if (!qos.HasLevelOtherThan(kSharedCores) || qos.level == kSystemCores) return "";
  return "applies only to shared_cores and system_cores pods";
}

std::string ValidateToleranceRate(std::string_view value, const PodQos& qos) {
  if (!ParseFiniteNumber(value)) return "must be a number";
  return qos.HasLevelOtherThan(kReclaimedCores) ? "applies only to reclaimed_cores pods" : "";
}

std::string ValidateBurstPolicy(std::string_view value, const PodQos& qos) {
  if (qos.level == kReclaimedCores && value != "closed")
    return "is always closed for a reclaimed_cores pod; remove cpu_burst_policy";
  return ValidateChoice(value, {"default", "closed", "static", "dynamic"});
}

std::string ValidateBurstPercent(std::string_view value, const PodQos& /*qos*/) {
  const std::optional<double> percent = ParseFiniteNumber(value);
  if (!percent) return "must be a number, without %";
  return *percent > 100 ? "would be clamped; the maximum is 100" : "";
}

std::string ValidateNamespaceType(std::string_view value, const PodQos& /*qos*/) {
  return ValidateChoice(value, {"host_ns", "anti_host_ns", "host_ns_preferred", "anti_host_ns_preferred"});
}

struct EnhancementKey {
  std::string_view annotation;
  std::string_view key;
  std::string (*validate)(std::string_view value, const PodQos& qos);
};
constexpr EnhancementKey kEnhancementKeys[] = {
    {kMemoryEnhancement, "numa_binding", ValidateBoolean},
    {kMemoryEnhancement, "numa_exclusive", ValidateNumaExclusive},
    {kMemoryEnhancement, "rss_overuse_threshold", ValidateRssThreshold},
    {kMemoryEnhancement, "oom_priority", ValidateOomPriority},
    {kCpuEnhancement, "cpuset_pool", ValidateCpusetPool},
    {kCpuEnhancement, "suppression_tolerance_rate", ValidateToleranceRate},
    {kCpuEnhancement, "cpu_burst_policy", ValidateBurstPolicy},
    {kCpuEnhancement, "cpu_burst_percent", ValidateBurstPercent},
    {kNetworkEnhancement, "namespace_type", ValidateNamespaceType},
    {kNetworkEnhancement, "topology_affinity_restricted", ValidateBoolean},
};

void ValidateEnhancements(Value annotations, std::string_view level, Findings& findings) {
  static const Schema kStringMap = Schema::MakeMap(Schema::MakeString());
  std::vector<std::pair<std::string_view, DecodeResult>> enhancements;
  PodQos qos{.level = level};
  for (const std::string_view annotation : kEnhancementAnnotations) {
    const std::string_view json = annotations[annotation].AsString();
    if (json.empty()) continue;
    DecodeResult members = DecodeJson(json, kStringMap, {.malformed_rule = &kEnhancementFormat},
                                      FieldPath::ForAnnotation(annotation), findings);
    // The agent merges the three annotations before it reads this key.
    qos.has_numa_binding |= members.GetValue()["numa_binding"].AsString() == "true";
    enhancements.emplace_back(annotation, std::move(members));
  }
  for (const auto& [name, members] : enhancements) {
    for (const auto& [annotation, key, validate] : kEnhancementKeys) {
      const Value value = members.GetValue()[key];
      if (annotation != name || !value) continue;
      if (std::string error = validate(value.AsString(), qos); !error.empty())
        findings.Warn(kEnhancementValue, FieldPath::ForAnnotation(name).Key(key), value, std::move(error));
    }
  }
  if (level != kDedicatedCores || qos.has_numa_binding) return;
  findings.Deny(kDedicatedNuma, FieldPath::ForAnnotation(kQosLevelAnnotation), level,
                fmt::format(R"(requires NUMA binding, or the node rejects the pod; set {} to {})",
                            kMemoryEnhancement, R"({"numa_binding":"true"})"));
}

// Returns the warning for the request or limit `quantity`, or "" if it matches the pod's QoS level.
std::string_view FindResourceWarning(Value quantity, bool is_reclaimed) {
  const std::string_view name = quantity.GetKey();
  if (name == kCpu || name == kMemory) {
    // Translation leaves zero quantities in a namespace with a LimitRange.
    if (!is_reclaimed || Quantity::FromJsonOrZero(quantity).IsZero()) return "";
    return "is native, so this reclaimed_cores pod is not scheduled against reclaimed capacity; request "
           "resource.katalyst.kubewharf.io/reclaimed_millicpu and reclaimed_memory instead";
  }
  if (name.starts_with("katalyst.kubewharf.io/reclaimed_"))
    return "is an obsolete name; use the prefix resource.katalyst.kubewharf.io/";
  if (is_reclaimed || (name != kReclaimedMilliCpu && name != kReclaimedMemory)) return "";
  return "is checked against reclaimed capacity only for reclaimed_cores pods; set the annotation "
         "katalyst.kubewharf.io/qos_level to reclaimed_cores, or request cpu and memory";
}

// Validates `resources` of the container at `index`, or of the pod if `index` is nullopt.
void ValidateQosResources(Value resources, std::optional<ContainerIndex> index, bool is_reclaimed,
                          Findings& findings) {
  std::unordered_set<std::string_view> reported_names;
  for (const std::string_view field : {kRequests, kLimits}) {
    for (const Value quantity : resources[field].GetMembers()) {
      const std::string_view warning = FindResourceWarning(quantity, is_reclaimed);
      if (warning.empty() || !reported_names.insert(quantity.GetKey()).second) continue;
      const FieldPath path = (index ? index->GetPath() : FieldPath("spec")).Child("resources").Child(field);
      findings.Warn(kQosResources, path.Key(quantity.GetKey()), quantity, std::string(warning));
    }
  }
}

void ValidatePodQos(ReviewContext& review, Value pod) {
  const Value annotations = GetAnnotations(pod);
  if (const Value old_pod = review.GetRequest().old_object) {
    const Value old_annotations = GetAnnotations(old_pod);
    const auto is_unchanged = [&](std::string_view key) { return annotations[key] == old_annotations[key]; };
    if (is_unchanged(kQosLevelAnnotation) && std::ranges::all_of(kEnhancementAnnotations, is_unchanged))
      return;
  }
  const Value level_value = annotations[kQosLevelAnnotation];
  std::string_view level = level_value ? level_value.AsString() : kSharedCores;
  if (!std::ranges::contains(kQosLevels, level)) {
    ValidateEnum(level_value, kQosLevels, kQosLevel, Severity::kDeny,
                 FieldPath::ForAnnotation(kQosLevelAnnotation), review);
    level = {};
  }
  ValidateEnhancements(annotations, level, review);
  const bool is_reclaimed = level == kReclaimedCores;
  ValidateQosResources(pod["spec"]["resources"], std::nullopt, is_reclaimed, review);
  ForEachContainer(pod, [&](Value container, ContainerIndex index) {
    ValidateQosResources(container["resources"], index, is_reclaimed, review);
  });
}

}  // namespace

Plugin MakeKatalystQosPlugin(PluginContext& context) {
  return {.name = "katalyst-qos",
          .summary = "Validates a pod's Katalyst QoS level and enhancements, and that its resources match",
          .rules = {&kQosLevel, &kEnhancementFormat, &kDedicatedNuma, &kEnhancementValue, &kQosResources},
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate | kUpdate, ValidatePodQos)}};
}

}  // namespace usher::katalyst
