#include "validators/koordinator/slo/config_keys.h"

#include "admission/hooks/config_map_hooks.h"
#include "model/koordinator/colocation.h"
#include "validators/koordinator/slo/rules.h"

namespace usher::koordinator::slo {
namespace {

using Fields = std::vector<Schema::Field>;
using enum ConfigKey::Layout;

constexpr std::string_view kClusterStrategy = "clusterStrategy";

std::string_view GetEntriesField(ConfigKey::Layout layout) {
  return layout == kStrategies ? "nodeStrategies" : "nodeConfigs";
}

Schema MakeRange(double min, double max) { return Schema::MakeInt64().WithRange({min, max}, kRange); }
Schema MakeMinimum(double min) { return Schema::MakeInt64().WithRange({.min = min}, kRange); }
Schema MakePercent() { return MakeRange(0, 100); }
Schema MakeEnum(std::vector<std::string_view> values) {
  return Schema::MakeString().WithEnum(std::move(values), kEnum, Severity::kWarn);
}

// Returns the schema of a percent that also warns of 0, and of values from `max` + 1 to 100.
Schema MakeSatisfaction(int64_t max) {
  const auto is_effective_or_denied = [max](Value value) {
    const int64_t percent = *value.AsInteger();
    return percent != 0 && (percent <= max || percent > 100);
  };
  return MakePercent().WithPredicate(
      is_effective_or_denied, kRange, Severity::kWarn,
      "koordlet evicts by satisfaction only if this is from 1 to " + std::to_string(max));
}

Fields MakeThresholdFields() {
  return {{"enable", Schema::MakeBool()},
          {"cpuSuppressThresholdPercent", MakePercent()},
          {"cpuSuppressMinPercent", MakePercent()},
          {"cpuSuppressPolicy", MakeEnum({"cpuset", "cfsQuota"})},
          {"cpuEvictPolicy", MakeEnum({"evictByRealLimit", "evictByAllocatable"})},
          {"cpuEvictBEUsageThresholdPercent", MakePercent()},
          {"cpuEvictTimeWindowSeconds", MakeMinimum(1)},
          {kCpuEviction.lower, MakePercent()},
          {kCpuEviction.upper, MakePercent()},
          {kMemoryEviction.lower, MakePercent()},
          {kMemoryEviction.upper, MakePercent()},
          {kSatisfaction.lower, MakeSatisfaction(60)},
          {kSatisfaction.upper, MakeSatisfaction(99)},
          {kAllocatableCpuEviction.lower, MakeMinimum(0)},
          {kAllocatableCpuEviction.upper, MakeMinimum(0)},
          {kAllocatableMemoryEviction.lower, MakeMinimum(0)},
          {kAllocatableMemoryEviction.upper, MakeMinimum(0)},
          {"evictEnabledPriorityThreshold", Schema::MakeInt32()},
          {"allocatableEvictPriorityThreshold", Schema::MakeInt32().WithRange({0, 7999}, kRange)}};
}

Fields MakeBurstFields() {
  return {{"policy", MakeEnum({"none", "cpuBurstOnly", "cfsQuotaBurstOnly", "auto"})},
          {"cpuBurstPercent", MakeRange(0, 10'000)},
          {"cfsQuotaBurstPercent", MakeMinimum(100)},
          {"cfsQuotaBurstPeriodSeconds", MakeMinimum(-1)},
          {"sharePoolThresholdPercent", MakePercent()}};
}

Fields MakeSystemFields() {
  return {{"minFreeKbytesFactor", MakeMinimum(1)},
          {"watermarkScaleFactor", MakeRange(1, 400)},
          {"memcgReapBackGround", MakeRange(0, 1)},
          {"pageCacheLimitEnabled", MakeRange(0, 1)},
          {"schedGroupIdentityEnabled", Schema::MakeInt64()},
          {"schedIdleSaverWmark", Schema::MakeInt64()},
          {"schedFeatures", Schema::MakeMap(Schema::MakeBool())},
          {"totalNetworkBandwidth", Schema::MakeQuantity()}};
}

Schema MakeBlockDevice() {
  const Schema limits = Schema::MakeStruct({{"readIOPS", MakeMinimum(0)},
                                            {"writeIOPS", MakeMinimum(0)},
                                            {"readBPS", MakeMinimum(0)},
                                            {"writeBPS", MakeMinimum(0)},
                                            {"ioWeightPercent", MakeRange(1, 100)},
                                            {"readLatency", Schema::MakeInt64()},
                                            {"writeLatency", Schema::MakeInt64()},
                                            {"readLatencyPercent", MakePercent()},
                                            {"writeLatencyPercent", MakePercent()},
                                            {"enableUserModel", Schema::MakeBool()},
                                            {"modelReadBPS", MakeMinimum(1)},
                                            {"modelWriteBPS", MakeMinimum(1)},
                                            {"modelReadSeqIOPS", MakeMinimum(1)},
                                            {"modelWriteSeqIOPS", MakeMinimum(1)},
                                            {"modelReadRandIOPS", MakeMinimum(1)},
                                            {"modelWriteRandIOPS", MakeMinimum(1)}});
  return Schema::MakeStruct({{"name", Schema::MakeString()},
                             {"type", MakeEnum({"device", "volumegroup", "podvolume"})},
                             {"ioCfg", limits}});
}

Schema MakeFeature(Fields fields) {
  fields.push_back({"enable", Schema::MakeBool()});
  return Schema::MakeStruct(std::move(fields));
}

Fields MakeQosFields() {
  const Schema memory = MakeFeature({{"minLimitPercent", MakePercent()},
                                     {"lowLimitPercent", MakePercent()},
                                     {"throttlingPercent", MakePercent()},
                                     {"wmarkRatio", MakePercent()},
                                     {"wmarkScalePermill", MakeRange(1, 1000)},
                                     {"wmarkMinAdj", MakeRange(-25, 50)},
                                     {"priority", MakeRange(0, 12)},
                                     {"priorityEnable", MakeRange(0, 1)},
                                     {"oomKillGroup", MakeRange(0, 1)},
                                     {"pageCacheEnable", Schema::MakeBool()},
                                     {"pageCacheLimitPercent", MakePercent()},
                                     {"pageCacheLimitSize", Schema::MakeInt64()},
                                     {"pageCacheReclaimSync", Schema::MakeBool()}});
  const Schema bandwidth = Schema::MakeIntOrString();
  const Schema features =
      Schema::MakeStruct({{"cpuQOS", MakeFeature({{"groupIdentity", MakeRange(-1, 2)},
                                                  {"schedIdle", MakeRange(0, 1)},
                                                  {"coreExpeller", Schema::MakeBool()}})},
                          {"memoryQOS", memory},
                          {"resctrlQOS", MakeFeature({{"mbaPercent", MakePercent()},
                                                      {kCacheRange.lower, MakePercent()},
                                                      {kCacheRange.upper, MakePercent()}})},
                          {"blkioQOS", MakeFeature({{"blocks", Schema::MakeList(MakeBlockDevice())}})},
                          {"networkQOS", MakeFeature({{"ingressRequest", bandwidth},
                                                      {"ingressLimit", bandwidth},
                                                      {"egressRequest", bandwidth},
                                                      {"egressLimit", bandwidth}})}});
  Fields fields = {{"policies", Schema::MakeStruct({{"cpuPolicy", MakeEnum({"groupIdentity", "coreSched"})},
                                                    {"netQOSPolicy", MakeEnum({"tc", "terway-qos"})}})}};
  for (const std::string_view name : kQosClasses) fields.push_back({name, features});
  return fields;
}

Fields MakeHostApplicationFields() {
  const Schema text = Schema::MakeString();
  const Schema base = MakeEnum({"CgroupRoot", "Kubepods", "KubepodsBurstable", "KubepodsBesteffort"});
  const Schema cgroup = Schema::MakeStruct({{"base", base}, {"parentDir", text}, {"relativePath", text}});
  return {
      {"applications", Schema::MakeList(Schema::MakeStruct({{"name", text},
                                                            {"priority", text},
                                                            {"qos", text},
                                                            {"strategy", Schema::MakeMap(Schema::MakeAny())},
                                                            {"cgroupPath", cgroup}}))}};
}

Fields MakeNormalizationFields() {
  const Schema model = Schema::MakeStruct({{"baseRatio", Schema::MakeNumber()},
                                           {"hyperThreadEnabledRatio", Schema::MakeNumber()},
                                           {"turboEnabledRatio", Schema::MakeNumber()},
                                           {"hyperThreadTurboEnabledRatio", Schema::MakeNumber()}});
  return {{"enable", Schema::MakeBool()},
          {"defaultRatio", Schema::MakeNumber()},
          {"ratioModel", Schema::MakeMap(model)}};
}

Fields MakeAmplificationFields() {
  return {{"enable", Schema::MakeBool()},
          {"resourceAmplificationRatio", Schema::MakeMap(Schema::MakeNumber())}};
}

ConfigKey MakeKey(std::string_view name, ConfigKey::Layout layout, const Fields& strategy,
                  void (*validate_merged)(const Strategies&, Findings&), Severity entry_severity) {
  Fields entry = {{"name", Schema::MakeString()}, {"nodeSelector", GetLabelSelectorSchema()}};
  entry.append_range(strategy);
  Fields top_level = layout == kConfigs ? strategy : Fields{{kClusterStrategy, Schema::MakeStruct(strategy)}};
  top_level.push_back({GetEntriesField(layout), Schema::MakeList(Schema::MakeStruct(std::move(entry)))});
  return {name, layout, Schema::MakeStruct(std::move(top_level)), validate_merged, entry_severity};
}

}  // namespace

Strategies ConfigKey::GetStrategies(Value decoded) const {
  const FieldPath path = MakeConfigMapKeyPath(name);
  Strategies strategies{.cluster = {decoded, path}};
  if (layout == kStrategies) strategies.cluster = {decoded[kClusterStrategy], path.Child(kClusterStrategy)};
  const FieldPath list_path = path.Child(GetEntriesField(layout));
  for (const Value entry : decoded[GetEntriesField(layout)].GetItems())
    strategies.entries.push_back({entry, list_path.Index(strategies.entries.size())});
  return strategies;
}

std::span<const ConfigKey> GetConfigKeys() {
  using enum Severity;
  static const ConfigKey kKeys[] = {
      MakeKey("colocation-config", kConfigs, MakeColocationFields(kRange, kEnum), nullptr, kDeny),
      MakeKey("resource-threshold-config", kStrategies, MakeThresholdFields(), ValidateEvictionBounds, kDeny),
      MakeKey("cpu-burst-config", kStrategies, MakeBurstFields(), nullptr, kDeny),
      MakeKey(kSystemKey, kStrategies, MakeSystemFields(), nullptr, kDeny),
      MakeKey(kQosKey, kStrategies, MakeQosFields(), ValidateCacheRanges, kDeny),
      MakeKey("host-application-config", kConfigs, MakeHostApplicationFields(), nullptr, kWarn),
      MakeKey("cpu-normalization-config", kConfigs, MakeNormalizationFields(), ValidateNormalizationRatios,
              kWarn),
      MakeKey("resource-amplification-config", kConfigs, MakeAmplificationFields(),
              ValidateAmplificationRatios, kWarn)};
  return kKeys;
}

}  // namespace usher::koordinator::slo
