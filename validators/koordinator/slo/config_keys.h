#pragma once

// The keys of the ConfigMap slo-controller-config, and the strategies in them.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/apimachinery/schema.h"

namespace usher::koordinator::slo {

inline constexpr std::string_view kSloConfigName = "slo-controller-config";
inline constexpr std::string_view kSystemKey = "system-config";
inline constexpr std::string_view kQosKey = "resource-qos-config";
inline constexpr std::string_view kQosClasses[] = {"lsrClass", "lsClass", "beClass", "systemClass",
                                                   "cgroupRoot"};

// The settings of one key for the cluster, or for the nodes that one entry selects.
struct Strategy {
  Value fields;
  FieldPath path;
};

// A decoded key. A node uses the first entry that it matches, merged over the cluster strategy.
struct Strategies {
  // Calls visit(strategy, inherited_fields) for the cluster strategy, which inherits nothing, and each entry.
  void ForEach(const auto& visit) const {
    visit(cluster, Value());
    for (const Strategy& entry : entries) visit(entry, cluster.fields);
  }

  Strategy cluster;
  std::vector<Strategy> entries;
};

struct ConfigKey {
  enum class Layout {
    kStrategies,  // clusterStrategy and nodeStrategies.
    kConfigs,     // The cluster's fields at the top level, and nodeConfigs.
  };

  // Returns the strategies in `decoded`, the value of this key, which must outlive the result.
  Strategies GetStrategies(Value decoded) const;

  std::string_view name;
  Layout layout;
  Schema schema;
  void (*validate_merged)(const Strategies&, Findings&);  // Validates the merged strategies. May be nullptr.
  // The severity of an empty selector, a duplicate name or a conflict: kWarn in the keys that Koordinator's
  // webhook does not validate.
  Severity entry_severity;
};

// Returns every key that Koordinator reads.
std::span<const ConfigKey> GetConfigKeys();

// Two fields of which `lower` must be less than `upper`, after merging and defaulting.
struct BoundPair {
  std::string_view lower;
  std::string_view upper;
  std::optional<int64_t> default_lower;
  std::optional<int64_t> default_upper;
  bool derives_lower = false;  // koordlet defaults the lower bound to just below the upper bound.
};

inline constexpr BoundPair kCpuEviction{
    .lower = "cpuEvictLowerPercent", .upper = "cpuEvictThresholdPercent", .derives_lower = true};
inline constexpr BoundPair kMemoryEviction{.lower = "memoryEvictLowerPercent",
                                           .upper = "memoryEvictThresholdPercent",
                                           .default_upper = 70,
                                           .derives_lower = true};
inline constexpr BoundPair kSatisfaction{"cpuEvictBESatisfactionLowerPercent",
                                         "cpuEvictBESatisfactionUpperPercent"};
inline constexpr BoundPair kAllocatableCpuEviction{"cpuAllocatableEvictLowerPercent",
                                                   "cpuAllocatableEvictThresholdPercent"};
inline constexpr BoundPair kAllocatableMemoryEviction{"memoryAllocatableEvictLowerPercent",
                                                      "memoryAllocatableEvictThresholdPercent"};
inline constexpr BoundPair kCacheRange{"catRangeStartPercent", "catRangeEndPercent", 0, 100};

// Each function adds to `findings` the violations of `strategies` after merging.
void ValidateEvictionBounds(const Strategies& strategies, Findings& findings);
void ValidateCacheRanges(const Strategies& strategies, Findings& findings);
void ValidateNormalizationRatios(const Strategies& strategies, Findings& findings);
void ValidateAmplificationRatios(const Strategies& strategies, Findings& findings);

// Adds to `findings` the invalid bandwidths in `strategies`, which are those of resource-qos-config.
// `system_config` is the JSON that sets the total bandwidths; it may be empty or malformed.
void ValidateBandwidths(const Strategies& strategies, std::string_view system_config, Findings& findings);

}  // namespace usher::koordinator::slo
