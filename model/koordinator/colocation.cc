#include "model/koordinator/colocation.h"

namespace usher::koordinator {

std::vector<Schema::Field> MakeColocationFields(const Rule& range_rule, const Rule& enum_rule) {
  const Schema positive = Schema::MakeInt64().WithRange({.min = 1}, range_rule);
  const Schema non_negative = Schema::MakeInt64().WithRange({.min = 0}, range_rule);
  const Schema percent = Schema::MakeInt64().WithRange({.min = 0, .max = 100}, range_rule);
  const auto is_fraction = [](Value value) { return *value.AsNumber() > 0 && *value.AsNumber() <= 1; };
  return {
      {"enable", Schema::MakeBool()},
      {"extensions", Schema::MakeMap(Schema::MakeAny())},
      {"metricAggregatePolicy",
       Schema::MakeStruct({{"durations", Schema::MakeList(Schema::MakeDuration())}})},
      {"metricAggregateDurationSeconds", positive},
      {"metricReportIntervalSeconds", positive},
      {"degradeTimeMinutes", positive},
      {"updateTimeThresholdSeconds", positive},
      {"cpuReclaimThresholdPercent", non_negative},
      {"memoryReclaimThresholdPercent", non_negative},
      {"batchCPUThresholdPercent", non_negative},
      {"batchMemoryThresholdPercent", non_negative},
      {"midCPUThresholdPercent", percent},
      {"midMemoryThresholdPercent", percent},
      {"midUnallocatedPercent", percent},
      {"midStaticCPUReservedPercent", percent},
      {"midStaticMemoryReservedPercent", percent},
      {"resourceDiffThreshold", Schema::MakeNumber().WithPredicate(is_fraction, range_rule, Severity::kDeny,
                                                                   "must be above 0 and at most 1")},
      {"cpuCalculatePolicy",
       Schema::MakeString().WithEnum({"usage", "maxUsageRequest"}, enum_rule, Severity::kWarn)},
      {"memoryCalculatePolicy",
       Schema::MakeString().WithEnum({"usage", "maxUsageRequest", "request"}, enum_rule, Severity::kWarn)},
      {"midReclaimMode", Schema::MakeString().WithEnum({"static"}, enum_rule, Severity::kWarn)},
      // Denied, because the value is copied into each NodeMetric, whose CRD rejects any other value.
      {"metricMemoryCollectPolicy",
       Schema::MakeString().WithEnum({"usageWithoutPageCache", "usageWithHotPageCache", "usageWithPageCache"},
                                     enum_rule)},
  };
}

}  // namespace usher::koordinator
