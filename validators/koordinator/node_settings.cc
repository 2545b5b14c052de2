#include <algorithm>

#include "admission/hooks/node_hooks.h"
#include "base/duration.h"
#include "base/go_scalars.h"
#include "model/apimachinery/decode.h"
#include "model/koordinator/colocation.h"
#include "model/koordinator/node_names.h"
#include "model/kubernetes/cpu_set.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kReservation{"node.reservation", Severity::kDeny,
                            "A node's annotation `reservation` is malformed, so nothing would be reserved"};
constexpr Rule kSystemQos{"node.system-qos", Severity::kDeny,
                          "A node's annotation `system-qos-resource` is malformed"};
constexpr Rule kAmplification{
    "node.amplification", Severity::kDeny,
    "A node's amplification ratios are malformed; warns of a ratio below 1 or an invalid `raw-allocatable`"};
constexpr Rule kNormalization{"node.normalization", Severity::kDeny,
                              "A node's CPU normalization ratio is not positive, or its label not a boolean"};
constexpr Rule kBandwidth{"node.bandwidth", Severity::kDeny,
                          "A node's annotation `network-bandwidth` is not a quantity"};
constexpr Rule kNumaPolicy{"node.numa-policy", Severity::kDeny, "A node's NUMA topology policy is unknown"};
constexpr Rule kBindPolicy{"node.bind-policy", Severity::kWarn,
                           "A node's CPU bind policy is unknown, and acts as `None`"};
constexpr Rule kNumaStrategy{"node.numa-strategy", Severity::kWarn,
                             "A node's NUMA allocate strategy is unknown, and acts as `LeastAllocated`"};
constexpr Rule kThresholds{"node.thresholds", Severity::kWarn,
                           "A node's annotation `usage-thresholds` is malformed, incomplete or out of range"};
constexpr Rule kColocation{"node.colocation", Severity::kWarn,
                           "A node's annotation `colocation-strategy` is malformed or out of range"};
constexpr Rule kReclaim{"node.reclaim", Severity::kWarn,
                        "A node's reclaim or mid reserve ratio is not a number from 0 to 1"};

Schema MakeCpuSetSchema(const Rule& rule) {
  return Schema::MakeString().WithCheck([&rule](Value cpu_set, const FieldPath& path, Findings& findings) {
    const Result<std::vector<CpuRange>> ranges = ParseCpuSet(cpu_set.AsString(), kKoordinatorMaxCpuId);
    if (!ranges) return findings.Deny(rule, path, cpu_set, ranges.error());
    if (std::ranges::any_of(*ranges, &CpuRange::IsReversed))
      findings.Warn(rule, path, cpu_set, "a reversed range selects no CPU; write the lower CPU id first");
  });
}

Schema MakeNodeReservationSchema() {
  using enum Severity;
  const auto is_valid = [](Value quantity) { return !Quantity::FromJsonOrZero(quantity).IsNegative(); };
  return Schema::MakeStruct({
      {"resources", Schema::MakeMap(Schema::MakeQuantity().WithPredicate(is_valid, kReservation, kWarn,
                                                                         "must not be negative"))},
      {"reservedCPUs", MakeCpuSetSchema(kReservation)},
      {"applyPolicy",
       Schema::MakeString().WithEnum({"", "Default", "ReservedCPUsOnly"}, kReservation, kWarn)},
  });
}

Schema MakeThresholdsSchema() {
  const Schema percents = Schema::MakeMap(Schema::MakeInt64().WithRange({.min = 0, .max = 100}, kThresholds));
  const Schema type = Schema::MakeString().WithEnum({"", "avg", "p50", "p90", "p95", "p99"}, kThresholds);
  const Schema duration = Schema::MakeDuration().WithPredicate(
      [](Value value) { return ParseDuration(value.AsString()) >= std::chrono::seconds(0); }, kThresholds,
      Severity::kWarn, "must not be negative");
  const auto is_complete = [](Value aggregated) {
    return !aggregated["usageThresholds"].empty() && !aggregated["usageAggregationType"].AsString().empty();
  };
  const Schema aggregated =
      Schema::MakeStruct({{"usageThresholds", percents},
                          {"usageAggregationType", type},
                          {"usageAggregatedDuration", duration}})
          .WithPredicate(is_complete, kThresholds, Severity::kWarn,
                         "is ignored without both usageThresholds and usageAggregationType");
  return Schema::MakeStruct(
      {{"usageThresholds", percents}, {"prodUsageThresholds", percents}, {"aggregatedUsage", aggregated}});
}

Schema::Check MakeJsonCheck(Schema schema, const Rule& rule, Severity severity = Severity::kDeny) {
  const DecodeOptions options{
      .malformed_rule = &rule, .malformed_severity = severity, .unknown_field_rule = &rule};
  return [schema = std::move(schema), options](Value value, const FieldPath& path, Findings& findings) {
    DecodeJson(value.AsString(), schema, options, path, findings);
  };
}

Schema::Check SkipIfEmpty(Schema::Check check) {
  return [check = std::move(check)](Value value, const FieldPath& path, Findings& findings) {
    if (!value.AsString().empty()) check(value, path, findings);
  };
}

Schema::Check MakeEnumCheck(std::vector<std::string_view> values, const Rule& rule) {
  return SkipIfEmpty(
      [values = std::move(values), &rule](Value value, const FieldPath& path, Findings& findings) {
        ValidateEnum(value, values, rule, rule.max_severity, path, findings);
      });
}

Schema::Check MakeStringCheck(bool (*is_valid)(std::string_view), const Rule& rule, const char* message) {
  return [is_valid, &rule, message](Value value, const FieldPath& path, Findings& findings) {
    if (!is_valid(value.AsString())) findings.Report(rule, rule.max_severity, path, value, message);
  };
}

bool IsPositive(std::string_view text) { return ParseFloat(text) > 0.0; }
bool IsFraction(std::string_view text) { return ParseFloat(text) >= 0.0 && ParseFloat(text) <= 1.0; }
bool IsBool(std::string_view text) { return ParseBool(text).has_value(); }
bool IsQuantity(std::string_view text) { return Quantity::Parse(text).has_value(); }

// The check for each label or annotation key.
using KeyChecks = std::vector<std::pair<std::string_view, Schema::Check>>;

KeyChecks MakeLabelChecks() {
  const Schema::Check boolean = MakeStringCheck(IsBool, kNormalization, "must be true or false");
  const Schema::Check fraction = MakeStringCheck(
      IsFraction, kReclaim, "must be a number from 0 to 1: 0.6 is 60%, and 60 would be 6000%");
  return {
      {"node.koordinator.sh/cpu-normalization-enabled", boolean},
      {"node.koordinator.sh/numa-topology-policy",
       MakeEnumCheck({"BestEffort", "Restricted", "SingleNUMANode"}, kNumaPolicy)},
      {"node.koordinator.sh/cpu-bind-policy",
       MakeEnumCheck({"None", "FullPCPUsOnly", "SpreadByPCPUs"}, kBindPolicy)},
      {"node.koordinator.sh/numa-allocate-strategy",
       MakeEnumCheck({"MostAllocated", "LeastAllocated"}, kNumaStrategy)},
      {"node.koordinator.sh/cpu-reclaim-ratio", fraction},
      {"node.koordinator.sh/memory-reclaim-ratio", fraction},
      {"node.koordinator.sh/mid-static-cpu-reserved-ratio", fraction},
      {"node.koordinator.sh/mid-static-memory-reserved-ratio", fraction},
  };
}

KeyChecks MakeAnnotationChecks() {
  const Schema system_qos =
      Schema::MakeStruct({{"cpuset", MakeCpuSetSchema(kSystemQos)}, {"cpusetExclusive", Schema::MakeBool()}});
  const Schema ratio = Schema::MakeNumber().WithRange({.min = 1}, kAmplification, Severity::kWarn);
  return {
      {"node.koordinator.sh/reservation",
       SkipIfEmpty(MakeJsonCheck(MakeNodeReservationSchema(), kReservation))},
      {"node.koordinator.sh/system-qos-resource", MakeJsonCheck(system_qos, kSystemQos)},
      {kAmplificationAnnotation, MakeJsonCheck(Schema::MakeMap(ratio), kAmplification)},
      {kRawAllocatableAnnotation,
       MakeJsonCheck(Schema::MakeMap(Schema::MakeQuantity()), kAmplification, Severity::kWarn)},
      {"node.koordinator.sh/cpu-normalization-ratio",
       MakeStringCheck(IsPositive, kNormalization, "must be a number above 0, such as 1.25")},
      {"node.koordinator.sh/network-bandwidth",
       MakeStringCheck(IsQuantity, kBandwidth, "must be a quantity of bits per second, such as 25G")},
      {"scheduling.koordinator.sh/usage-thresholds", MakeJsonCheck(MakeThresholdsSchema(), kThresholds)},
      {"node.koordinator.sh/colocation-strategy",
       MakeJsonCheck(Schema::MakeStruct(MakeColocationFields(kColocation, kColocation)), kColocation)},
  };
}

void ValidateChangedKeys(const KeyChecks& checks, Value map, Value old_map,
                         FieldPath (*make_path)(std::string_view), Findings& findings) {
  for (const auto& [key, check] : checks) {
    if (const Value value = map[key]; value.Exists() && value != old_map[key])
      check(value, make_path(key), findings);
  }
}

}  // namespace

Plugin MakeNodeSettingsPlugin(PluginContext& /*context*/) {
  const auto validate = [labels = MakeLabelChecks(), annotations = MakeAnnotationChecks()](
                            ReviewContext& review, Value node) {
    const Value old_node = review.GetRequest().old_object;
    ValidateChangedKeys(labels, GetLabels(node), GetLabels(old_node), FieldPath::ForLabel, review);
    ValidateChangedKeys(annotations, GetAnnotations(node), GetAnnotations(old_node), FieldPath::ForAnnotation,
                        review);
  };
  return {.name = "node-settings",
          .summary = "Validates the labels and annotations that Koordinator reads from a node",
          .rules = {&kReservation, &kSystemQos, &kAmplification, &kNormalization, &kBandwidth, &kNumaPolicy,
                    &kBindPolicy, &kNumaStrategy, &kThresholds, &kColocation, &kReclaim},
          .hooks = {MakeNodeValidationHook(validate)}};
}

}  // namespace usher::koordinator
