#include <ranges>
#include <unordered_set>

#include <fmt/core.h>

#include "base/go_scalars.h"
#include "model/katalyst/names.h"
#include "model/katalyst/resources.h"
#include "model/katalyst/threshold.h"
#include "model/kubernetes/pod.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kAqcField{"aqc.field", Severity::kDeny,
                         "A field of an AdminQoSConfiguration violates its type, range, pattern or enum"};
constexpr Rule kGraceNegative{"aqc.grace-negative", Severity::kWarn,
                              "A `gracePeriod` is negative, which agents accept and newer CRDs reject"};
constexpr Rule kRootfsUnit{"aqc.rootfs-unit", Severity::kWarn,
                           "A rootfs threshold has a unit that the CRD allows and agents cannot parse"};
constexpr Rule kRootfsPercent{"aqc.rootfs-percent", Severity::kDeny,
                              "A free-space threshold of the image filesystem exceeds 100%"};
constexpr Rule kRootfsSuspicious{
    "aqc.rootfs-odd", Severity::kWarn,
    "A rootfs threshold exceeds 100%, is a zero quantity, or has the suffix `m`"};
constexpr Rule kResourceList{"aqc.resource-list", Severity::kWarn,
                             "A reserved or minimum quantity is negative, or is not for cpu or memory"};
constexpr Rule kEvictionThreshold{"aqc.eviction-threshold", Severity::kWarn,
                                  "An eviction threshold is below 1, or is not for a reclaimed resource"};
constexpr Rule kCpuHeadroom{"aqc.cpu-headroom", Severity::kWarn,
                            "The target utilization exceeds the maximum, or the oversold rate is 0"};
constexpr Rule kLoadAlways{"aqc.load-always", Severity::kWarn, "A load threshold would always be met"};
constexpr Rule kNumaVictim{"aqc.numa-victim", Severity::kWarn,
                           "The minimum utilization of a NUMA victim is outside 0 to 1"};
constexpr Rule kSystemLoad{
    "aqc.system-load", Severity::kWarn,
    "System load thresholds are out of order or not multiples of 100, or their ratio is outside 0 to 1"};
constexpr Rule kDryRunShadowed{"aqc.dry-run-shadowed", Severity::kWarn,
                               "`dryRun` contains both `name` and `-name`"};

Schema MakeFraction(const Rule& rule = kAqcField) {
  return Schema::MakeNumber().WithRange({.min = 0, .max = 1}, rule);
}
Schema MakeNumberAtLeast(double min) { return Schema::MakeNumber().WithRange({.min = min}, kAqcField); }
Schema MakeIntegerAtLeast(double min) { return Schema::MakeInt64().WithRange({.min = min}, kAqcField); }

bool IsNonZero(Value number) { return number.AsNumber() != 0.0; }

Schema MakeRankingMetrics(std::vector<std::string_view> metrics) {
  metrics.insert(metrics.begin(), {"qos.pod", "priority.pod"});
  return Schema::MakeList(Schema::MakeString().WithEnum(std::move(metrics), kAqcField))
      .WithPredicate([](Value list) { return !list.empty(); }, kAqcField, Severity::kDeny,
                     "must contain at least one metric, or be omitted");
}

void ValidateResourceList(Value resources, const FieldPath& path, Findings& findings) {
  for (const Value quantity : resources.GetMembers()) {
    const std::string_view name = quantity.GetKey();
    if (name != kCpu && name != kMemory) {
      findings.Warn(kResourceList, path.Key(name), quantity, "is ignored; agents read only cpu and memory");
    } else if (Quantity::FromJsonOrZero(quantity).IsNegative()) {
      findings.Warn(kResourceList, path.Key(name), quantity, "should be at least 0");
    }
  }
}

void ValidateEvictionThresholds(Value thresholds, const FieldPath& path, Findings& findings) {
  for (const Value threshold : thresholds.GetMembers()) {
    const std::string_view name = threshold.GetKey();
    if (name != kReclaimedMilliCpu && name != kReclaimedMemory) {
      findings.Warn(kEvictionThreshold, path.Key(name), threshold,
                    fmt::format("is ignored; agents read {} and {}", kReclaimedMilliCpu, kReclaimedMemory));
    } else if (threshold.AsNumber().value_or(0) < 1) {
      findings.Warn(kEvictionThreshold, path.Key(name), threshold,
                    "should be at least 1: it multiplies allocatable, so pods that fit would be evicted");
    }
  }
}

void ValidateUtilizationOrder(Value config, const FieldPath& path, Findings& findings) {
  const Value target = config["targetReclaimedCoreUtilization"];
  const double max = config["maxReclaimedCoreUtilization"].AsNumber().value_or(0);
  if (!target || max == 0 || *target.AsNumber() <= max) return;
  findings.Warn(kCpuHeadroom, path.Child(target.GetKey()), target,
                fmt::format("should not exceed maxReclaimedCoreUtilization ({})", max));
}

void ValidateLoadThresholdOrder(Value config, const FieldPath& path, Findings& findings) {
  const Value soft = config["softThreshold"];
  const std::optional<int64_t> hard = config["hardThreshold"].AsInteger();
  if (!soft || !hard || *soft.AsInteger() <= *hard) return;
  findings.Warn(kSystemLoad, path.Child(soft.GetKey()), soft,
                fmt::format("should not exceed hardThreshold ({})", *hard));
}

void ValidateDryRun(Value names, const FieldPath& path, Findings& findings) {
  std::unordered_set<std::string> earlier_names;
  for (const auto [index, item] : std::views::enumerate(names.GetItems())) {
    const std::string name(item.AsString());
    const std::string opposite = name.starts_with('-') ? name.substr(1) : "-" + name;
    if (earlier_names.contains(opposite)) {
      findings.Warn(kDryRunShadowed, path.Index(index), item,
                    fmt::format("is ignored because {} precedes it; remove one of the entries", opposite));
    }
    earlier_names.insert(name);
  }
}

enum class ThresholdUnit { kBytes, kInodes };
enum class ThresholdBasis { kFree, kUsed };

// Validates a rootfs `threshold`, which is a string that contains a quantity or a percentage.
void ValidateRootfsThreshold(ThresholdUnit unit, ThresholdBasis basis, Value threshold, const FieldPath& path,
                             Findings& findings) {
  const std::string_view text = threshold.AsString();
  if (unit == ThresholdUnit::kBytes && !IsSizeThreshold(text)) {
    findings.Deny(kAqcField, path, threshold, R"(must be a size or a percentage, such as "10Gi" or "7.5%")");
  } else if (unit == ThresholdUnit::kInodes && !IsCountThreshold(text)) {
    findings.Deny(kAqcField, path, threshold, R"(must be a count or a percentage, such as "5000" or "7.5%")");
  } else if (text.ends_with('%')) {
    const std::optional<double> percent = ParseFloat(text.substr(0, text.size() - 1));
    if (percent && *percent <= 100) return;
    if (basis == ThresholdBasis::kUsed)
      return findings.Warn(kRootfsSuspicious, path, threshold, "should be at most 100%; no pod can use more");
    findings.Deny(kRootfsPercent, path, threshold,
                  "must be at most 100%, or nodes stay tainted and keep evicting pods");
  } else if (const std::optional<Quantity> quantity = Quantity::Parse(text); !quantity) {
    findings.Warn(kRootfsUnit, path, threshold,
                  "is not a quantity, so agents ignore it; use k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi or Ei");
  } else if (quantity->IsZero()) {
    findings.Warn(kRootfsSuspicious, path, threshold, R"(is zero, so agents ignore it; "0%" disables it)");
  } else if (text.ends_with('m')) {
    findings.Warn(kRootfsSuspicious, path, threshold, "is in thousandths of a byte; megabytes are M or Mi");
  }
}

Schema MakeRootfsEvictionSchema() {
  using enum ThresholdUnit;
  using enum ThresholdBasis;
  const auto make_threshold = [](ThresholdUnit unit, ThresholdBasis basis) {
    return Schema::MakeString().WithCheck(std::bind_front(ValidateRootfsThreshold, unit, basis));
  };
  return Schema::MakeStruct({
      {"enableRootfsPressureEviction", Schema::MakeBool()},
      {"minimumImageFsFreeThreshold", make_threshold(kBytes, kFree)},
      {"podMinimumUsedThreshold", make_threshold(kBytes, kUsed)},
      {"reclaimedQoSPodUsedPriorityThreshold", make_threshold(kBytes, kUsed)},
      {"minimumImageFsInodesFreeThreshold", make_threshold(kInodes, kFree)},
      {"podMinimumInodesUsedThreshold", make_threshold(kInodes, kUsed)},
      {"reclaimedQoSPodInodesUsedPriorityThreshold", make_threshold(kInodes, kUsed)},
      {"minimumImageFsDiskCapacityThreshold", Schema::MakeQuantity()},
      {"gracePeriod", Schema::MakeInt64()},
  });
}

Schema MakeReclaimedResourceSchema() {
  const Schema resource_list = Schema::MakeMap(Schema::MakeQuantity()).WithCheck(ValidateResourceList);
  const Schema cpu = Schema::MakeStruct({
      {"enable", Schema::MakeBool()},
      {"targetReclaimedCoreUtilization", MakeFraction()},
      {"maxReclaimedCoreUtilization", MakeFraction()},
      {"maxOversoldRate", MakeNumberAtLeast(0).WithPredicate(IsNonZero, kCpuHeadroom, Severity::kWarn,
                                                             "means no headroom; use a rate such as 1.2")},
      {"maxHeadroomCapacityRate", MakeNumberAtLeast(0)},
  });
  const Schema memory = Schema::MakeStruct({
      {"enable", Schema::MakeBool()},
      {"freeBasedRatio", MakeFraction()},
      {"cacheBasedRatio", MakeFraction()},
      {"staticBasedCapacity", MakeNumberAtLeast(0)},
  });
  return Schema::MakeStruct({
      {"enableReclaim", Schema::MakeBool()},
      {"reservedResourceForReport", resource_list},
      {"minReclaimedResourceForReport", resource_list},
      {"reservedResourceForAllocate", resource_list},
      {"minReclaimedResourceForAllocate", resource_list},
      {"cpuHeadroomConfig",
       Schema::MakeStruct({{"utilBasedConfig", cpu.WithCheck(ValidateUtilizationOrder)}})},
      {"memoryHeadroomConfig", Schema::MakeStruct({{"utilBasedConfig", memory}})},
  });
}

Schema MakeEvictionSchema() {
  const Schema grace_period = Schema::MakeInt64().WithPredicate(
      [](Value seconds) { return *seconds.AsInteger() >= 0; }, kGraceNegative, Severity::kWarn,
      "should be at least 0 or omitted; agents accept a negative value, but newer CRDs reject it");
  const Schema load_threshold =
      Schema::MakeInt64().WithPredicate([](Value load) { return *load.AsInteger() % 100 == 0; }, kSystemLoad,
                                        Severity::kWarn, "should be a multiple of 100, such as 500");
  const Schema cpu = Schema::MakeStruct({
      {"enableLoadEviction", Schema::MakeBool()},
      {"enableSuppressionEviction", Schema::MakeBool()},
      {"loadUpperBoundRatio", MakeNumberAtLeast(1)},
      {"loadThresholdMetPercentage",
       MakeFraction().WithPredicate(IsNonZero, kLoadAlways, Severity::kWarn,
                                    "is met at any load; use a fraction of the samples, such as 0.8")},
      {"maxSuppressionToleranceRate", MakeNumberAtLeast(0)},
      {"loadMetricRingSize", MakeIntegerAtLeast(1)},
      {"gracePeriod", grace_period},
      {"loadEvictionCoolDownTime", Schema::MakeDuration()},
      {"minSuppressionToleranceDuration", Schema::MakeDuration()},
  });
  const Schema system_load = Schema::MakeStruct({
      {"softThreshold", load_threshold},
      {"hardThreshold", load_threshold},
      {"gracePeriod", Schema::MakeInt64()},
      {"historySize", MakeIntegerAtLeast(1)},
      {"syncPeriod", MakeIntegerAtLeast(1)},
      {"coolDownTime", MakeIntegerAtLeast(1)},
      {"thresholdMetPercentage", MakeFraction(kSystemLoad)},
  });
  const Schema memory = Schema::MakeStruct({
      {"enableNumaLevelEviction", Schema::MakeBool()},
      {"enableSystemLevelEviction", Schema::MakeBool()},
      {"enableRSSOveruseEviction", Schema::MakeBool()},
      {"numaVictimMinimumUtilizationThreshold", MakeFraction(kNumaVictim)},
      {"rssOveruseRateThreshold", MakeNumberAtLeast(0)},
      {"numaFreeBelowWatermarkTimesThreshold", MakeIntegerAtLeast(0)},
      {"systemKswapdRateThreshold", MakeIntegerAtLeast(0)},
      {"systemKswapdRateExceedDurationThreshold", MakeIntegerAtLeast(0)},
      {"gracePeriod", grace_period},
      {"systemFreeMemoryThresholdMinimum", Schema::MakeQuantity()},
      {"numaEvictionRankingMetrics", MakeRankingMetrics({"mem.total.numa.container"})},
      {"systemEvictionRankingMetrics",
       MakeRankingMetrics({"mem.usage.container", "native.qos.pod", "owner.pod"})},
  });
  const Schema reclaimed = Schema::MakeStruct({
      {"evictionThreshold", Schema::MakeMap(Schema::MakeNumber()).WithCheck(ValidateEvictionThresholds)},
      {"gracePeriod", grace_period},
      {"thresholdMetToleranceDuration", MakeIntegerAtLeast(0)},
  });
  return Schema::MakeStruct({
      {"dryRun", Schema::MakeList(Schema::MakeString()).WithCheck(ValidateDryRun)},
      {"cpuPressureEvictionConfig", cpu},
      {"systemLoadPressureEvictionConfig", system_load.WithCheck(ValidateLoadThresholdOrder)},
      {"memoryPressureEvictionConfig", memory},
      {"rootfsPressureEvictionConfig", MakeRootfsEvictionSchema()},
      {"reclaimedResourcesEvictionConfig", reclaimed},
  });
}

}  // namespace

Plugin MakeKatalystAdminQosPlugin(PluginContext& /*context*/) {
  const Schema memory_advisor =
      Schema::MakeStruct({{"memoryGuardConfig", Schema::MakeStruct({{"enable", Schema::MakeBool()}})}});
  const Schema config = Schema::MakeStruct({
      {"reclaimedResourceConfig", MakeReclaimedResourceSchema()},
      {"advisorConfig", Schema::MakeStruct({{"memoryAdvisorConfig", memory_advisor}})},
      {"evictionConfig", MakeEvictionSchema()},
  });
  const ApiResource resource = MakeNamespacedResource("config", "AdminQoSConfiguration");
  return {.name = "katalyst-admin-qos",
          .summary = "Validates `spec.config` of an AdminQoSConfiguration",
          .rules = {&kAqcField, &kGraceNegative, &kRootfsUnit, &kRootfsPercent, &kRootfsSuspicious,
                    &kResourceList, &kEvictionThreshold, &kCpuHeadroom, &kLoadAlways, &kNumaVictim,
                    &kSystemLoad, &kDryRunShadowed},
          .hooks = {
              MakeSpecValidationHook(MakeConfigWebhook(), resource, MakeConfigValidator(config, kAqcField))}};
}

}  // namespace usher::katalyst
