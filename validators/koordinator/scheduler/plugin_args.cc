// The schemas of the args of Koordinator's scheduler plugins. Every default is valid, so an omitted field
// matters only in a check that involves two fields.

#include <map>
#include <ranges>
#include <unordered_set>

#include "base/duration.h"
#include "model/apimachinery/labels.h"
#include "model/apimachinery/quantity.h"
#include "model/koordinator/gang.h"
#include "validators/koordinator/scheduler/release.h"
#include "validators/koordinator/scheduler/rules.h"

namespace usher::koordinator::scheduler {
namespace {

constexpr Schema::Range kPercentRange{.min = 0, .max = 100};
constexpr Schema::Range kFactorRange{.min = 1, .max = 100};

// Returns the severity in `release` of a violation that koord-scheduler rejects only since 1.7.
Severity GetSeveritySince1Dot7(Release release) {
  return release >= k1Dot7 ? Severity::kDeny : Severity::kWarn;
}

Schema MakeArgsStruct(Release release, std::vector<VersionedField> fields) {
  for (const char* name : {"apiVersion", "kind"}) fields.push_back({name, Schema::MakeString()});
  return MakeVersionedStruct(release, fields);
}

// Returns the schema of a map from resource names to integers in `range`. A null value counts as 0.
Schema MakeResourceMap(Schema::Range range, const Rule& rule, Severity severity = Severity::kDeny) {
  return Schema::MakeMap(Schema::MakeInt64())
      .WithCheck([range, &rule, severity](Value map, const FieldPath& path, Findings& findings) {
        for (const Value member : map.GetMembers()) {
          const Literal number(member.AsInteger().value_or(0));
          ValidateRange(number.GetValue(), range, rule, severity, path.Key(member.GetKey()), findings);
        }
      });
}

Schema MakeNonNegativeDuration(const Rule& rule, Severity severity = Severity::kDeny) {
  const auto is_valid = [](Value duration) { return ParseDuration(duration.AsString())->count() >= 0; };
  return Schema::MakeDuration().WithPredicate(is_valid, rule, severity, "must not be negative");
}

void ValidateScalingFactors(Value args, const FieldPath& path, Findings& findings) {
  std::unordered_set<std::string_view> resources = {"cpu", "memory"};
  for (const Value factor : args["estimatedScalingFactors"].GetMembers()) resources.insert(factor.GetKey());
  for (const Value weight : args["resourceWeights"].GetMembers()) {
    if (resources.contains(weight.GetKey())) continue;
    findings.Deny(kLoadFactor, path.Child("estimatedScalingFactors").Key(weight.GetKey()), {},
                  "Required value: resourceWeights has this resource; set a factor from 1 to 100");
  }
}

// The conversion from a beta version overwrites the field. The args can declare their own apiVersion.
void WarnOfForcedFilter(Value args, const FieldPath& path, Findings& findings) {
  const Value filter = args["filterExpiredNodeMetrics"];
  if (filter.AsBool().value_or(true) || args["apiVersion"].AsString() == kStableVersion) return;
  findings.Warn(kLoadFilterForced, path.Child(filter.GetKey()), filter,
                "is forced to true in a beta API version; migrate to v1 to disable it");
}

Schema MakeLoadAwareArgs(Release release) {
  const Severity severity = GetSeveritySince1Dot7(release);
  const Schema type =
      Schema::MakeString().WithEnum({"", "avg", "p50", "p90", "p95", "p99"}, kLoadAggregated, severity);
  const Schema duration = MakeNonNegativeDuration(kLoadAggregated, severity);
  const std::vector<VersionedField> fields = {
      {"filterExpiredNodeMetrics", Schema::MakeBool()},
      {"scoreAccordingProdUsage", Schema::MakeBool()},
      {"enableScheduleWhenNodeMetricsExpired", Schema::MakeBool(), k1Dot7},
      {"prodUsageIncludeSys", Schema::MakeBool(), k1Dot7},
      {"allowCustomizeEstimation", Schema::MakeBool(), k1Dot7},
      {"estimatedSecondsAfterPodScheduled", Schema::MakeInt64(), k1Dot7},
      {"estimatedSecondsAfterInitialized", Schema::MakeInt64(), k1Dot7},
      {"supportedResources", Schema::MakeList(Schema::MakeString()), k1Dot7},
      {"nodeMetricExpirationSeconds", Schema::MakeInt64().WithRange({.min = 1}, kLoadExpiry)},
      {"resourceWeights", MakeResourceMap(kFactorRange, kLoadWeight)},
      {"dominantResourceWeight", Schema::MakeInt64().WithRange(kPercentRange, kLoadWeight), k1Dot7},
      {"usageThresholds", MakeResourceMap(kPercentRange, kLoadThreshold)},
      {"prodUsageThresholds", MakeResourceMap(kPercentRange, kLoadThreshold, Severity::kWarn)},
      {"estimatedScalingFactors", MakeResourceMap(kFactorRange, kLoadFactor)},
      {"estimator", Schema::MakeString().WithEnum({"", "defaultEstimator"}, kLoadEstimator)},
      {"aggregated",
       Schema::MakeStruct({{"usageThresholds", MakeResourceMap(kPercentRange, kLoadAggregated, severity)},
                           {"usageAggregationType", type},
                           {"scoreAggregationType", type},
                           {"usageAggregatedDuration", duration},
                           {"scoreAggregatedDuration", duration}})}};
  const Schema args = MakeArgsStruct(release, fields).WithCheck(ValidateScalingFactors);
  return release == k1Dot8 ? args : args.WithCheck(WarnOfForcedFilter);
}

// koord-scheduler applies no defaults inside a scoring strategy that is set.
Schema MakeStrategySchema(Severity weight_severity) {
  const auto validate_weights = [weight_severity](Value resources, const FieldPath& path,
                                                  Findings& findings) {
    for (const auto& [index, resource] : std::views::enumerate(resources.GetItems())) {
      ValidateRange(Literal(resource["weight"].AsInteger().value_or(0)).GetValue(), kFactorRange,
                    kScoreWeight, weight_severity, path.Index(index).Child("weight"), findings);
    }
  };
  const auto require_type = [](Value strategy, const FieldPath& path, Findings& findings) {
    if (strategy["type"]) return;
    findings.Deny(kScoreType, path.Child("type"), {}, "Required value: set LeastAllocated or MostAllocated");
  };
  const Schema type = Schema::MakeString().WithEnum({"LeastAllocated", "MostAllocated"}, kScoreType);
  const Schema resource =
      Schema::MakeStruct({{"name", Schema::MakeString()}, {"weight", Schema::MakeInt64()}});
  return Schema::MakeStruct(
             {{"type", type}, {"resources", Schema::MakeList(resource).WithCheck(validate_weights)}})
      .WithCheck(require_type);
}

void WarnOfMissingWeights(Value strategy, const FieldPath& path, Findings& findings) {
  if (!strategy["resources"].empty()) return;
  findings.Warn(kScoreWeight, path.Child("resources"), {},
                "is empty, so every node scores 0; list resources and their weights");
}

std::map<std::string_view, int64_t> GetWeights(Value strategy) {
  if (!strategy) return {{"cpu", 1}, {"memory", 1}};
  std::map<std::string_view, int64_t> weights;
  for (const Value resource : strategy["resources"].GetItems())
    weights[resource["name"].AsString()] = resource["weight"].AsInteger().value_or(0);
  return weights;
}

void WarnOfUnusedNumaWeights(Value args, const FieldPath& path, Findings& findings) {
  const Value strategy = args["numaScoringStrategy"];
  if (strategy["resources"].empty() || GetWeights(strategy) == GetWeights(args["scoringStrategy"])) return;
  findings.Warn(kScoreWeight, path.Child("numaScoringStrategy.resources"), {},
                "is never used: NUMA nodes are scored with the weights of scoringStrategy; set them there");
}

Schema MakeNumaArgs(Release release) {
  const Schema policy = Schema::MakeString().WithEnum({"", "FullPCPUs", "SpreadByPCPUs"}, kNumaBindPolicy);
  const Schema strategy = MakeStrategySchema(Severity::kDeny).WithCheck(WarnOfMissingWeights);
  return MakeArgsStruct(release,
                        {{"defaultCPUBindPolicy", policy},
                         {"scoringStrategy", strategy},
                         {"numaScoringStrategy", MakeStrategySchema(GetSeveritySince1Dot7(release))}})
      .WithCheck(WarnOfUnusedNumaWeights);
}

void ValidateCandidateCount(Value args, const FieldPath& path, Findings& findings) {
  const Value percentage = args["minCandidateNodesPercentage"];
  const bool is_zero = percentage.AsInteger() == 0 && args["minCandidateNodesAbsolute"].AsInteger() == 0;
  if (!is_zero || !args["enablePreemption"].AsBool().value_or(false)) return;
  findings.Deny(kReservationCandidates, path.Child(percentage.GetKey()), percentage,
                "must be above 0 if enablePreemption is true and minCandidateNodesAbsolute is 0");
}

// Returns `schema` with a warning for a field that Koordinator added after 1.8.
Schema AddNewerFieldWarning(const Schema& schema) {
  return schema.WithCheck([](Value, const FieldPath& path, Findings& findings) {
    findings.Warn(kUnknownField, path, {},
                  "koord-scheduler 1.8 rejects this field and will not start; remove it unless you run a "
                  "later release");
  });
}

// Returns the schema of a list of strings, each of which is an extended resource name once `suffix` is
// appended.
Schema MakeIgnoredNamesSchema(std::string_view suffix, const char* message) {
  return Schema::MakeList(Schema::MakeString())
      .WithCheck([suffix, message](Value list, const FieldPath& path, Findings& findings) {
        for (const auto [index, item] : std::views::enumerate(list.GetItems())) {
          const std::string name = std::string(item.AsString()).append(suffix);
          const bool is_native = !name.contains('/') || name.contains("kubernetes.io/");
          // A ResourceQuota must be able to name the resource as "requests.<name>".
          if (is_native || name.starts_with("requests.") || !IsLabelKey("requests." + name))
            findings.Deny(kReservationIgnored, path.Index(index), item, message);
        }
      });
}

Schema MakeReservationArgs(Release release) {
  const Schema int32 = Schema::MakeInt32();
  const Schema seconds = Schema::MakeInt64().WithRange({.min = 0}, kReservationSeconds);
  const Schema pre_allocation = Schema::MakeStruct({{"enableClusterMode", Schema::MakeBool()},
                                                    {"preferNoPreAllocatedPods", Schema::MakeBool()},
                                                    {"clusterLabelKey", Schema::MakeString()},
                                                    {"clusterPriorityAnnotationKey", Schema::MakeString()}});
  const Schema ignored_resources = MakeIgnoredNamesSchema(
      "", "must be an extended resource name outside kubernetes.io, such as example.com/gpu");
  const Schema ignored_groups = MakeIgnoredNamesSchema(
      "/x", "must be a DNS subdomain outside kubernetes.io, with no '/', such as example.com");
  const Schema strings = Schema::MakeList(Schema::MakeString());
  const Schema selector_index =
      Schema::MakeStruct({{"enabled", Schema::MakeBool()}, {"keys", strings}, {"keyPrefixes", strings}});
  const std::vector<VersionedField> fields = {
      {"enablePreemption", Schema::MakeBool()},
      {"disableGarbageCollection", Schema::MakeBool(), k1Dot8},
      {"controllerWorkers", int32.WithRange({.min = 1}, kReservationWorkers), k1Dot7},
      {"preAllocationConfig", pre_allocation, k1Dot8},
      {"minCandidateNodesPercentage", int32.WithRange(kPercentRange, kReservationCandidates), k1Dot7},
      {"minCandidateNodesAbsolute", int32.WithRange({.min = 0}, kReservationCandidates), k1Dot7},
      {"gcDurationSeconds", seconds, k1Dot7},
      {"gcIntervalSeconds", seconds, k1Dot8},
      {"resyncIntervalSeconds", seconds, k1Dot8},
      {"ignoredResources", AddNewerFieldWarning(ignored_resources), k1Dot8},
      {"ignoredResourceGroups", AddNewerFieldWarning(ignored_groups), k1Dot8},
      {"reservationSelectorIndex", AddNewerFieldWarning(selector_index), k1Dot8}};
  return MakeArgsStruct(release, fields).WithCheck(ValidateCandidateCount);
}

void ValidateQuotaHooks(Value hooks, const FieldPath& path, Findings& findings) {
  for (const auto& [index, hook] : std::views::enumerate(hooks.GetItems())) {
    for (const std::string_view key : {"key", "factoryKey"}) {
      if (hook[key].AsString().empty())
        findings.Deny(kQuotaHook, path.Index(index).Child(key), {}, "Required value");
    }
    findings.Warn(kQuotaHook, path.Index(index), hook["factoryKey"],
                  "requires a custom build; the standard koord-scheduler has no hooks and will not start");
  }
}

Schema MakeQuotaArgs(Release release) {
  const auto is_valid = [](Value quantity) { return !Quantity::FromJsonOrZero(quantity).IsNegative(); };
  const Schema max = Schema::MakeMap(
      Schema::MakeQuantity().WithPredicate(is_valid, kQuotaMax, Severity::kDeny, "must not be negative"));
  const Schema text = Schema::MakeString();
  const Schema hooks =
      Schema::MakeList(Schema::MakeStruct({{"key", text}, {"factoryKey", text}, {"factoryArgs", text}}));
  return MakeArgsStruct(release, {{"quotaGroupNamespace", text},
                                  {"monitorAllQuotas", Schema::MakeBool()},
                                  {"enableCheckParentQuota", Schema::MakeBool()},
                                  {"enableRuntimeQuota", Schema::MakeBool()},
                                  {"enableMinQuotaScale", Schema::MakeBool(), k1Dot7},
                                  {"disableDefaultQuotaPreemption", Schema::MakeBool(), k1Dot7},
                                  {"enableQueueHint", Schema::MakeBool(), k1Dot8},
                                  {"quotaSnapshotUpdateInterval", Schema::MakeDuration(), k1Dot8},
                                  {"delayEvictTime", MakeNonNegativeDuration(kQuotaDuration)},
                                  {"revokePodInterval", MakeNonNegativeDuration(kQuotaDuration)},
                                  {"defaultQuotaGroupMax", max},
                                  {"systemQuotaGroupMax", max},
                                  {"hookPlugins", hooks.WithCheck(ValidateQuotaHooks), k1Dot7}});
}

Schema MakeGangArgs(Release release) {
  const Schema policy = Schema::MakeString().WithEnum({std::from_range, kGangMatchPolicies}, kGangMatch);
  return MakeArgsStruct(release,
                        {{"skipCheckScheduleCycle", Schema::MakeBool()},
                         {"enablePreemption", Schema::MakeBool(), k1Dot7},
                         {"awareNetworkTopology", Schema::MakeBool(), k1Dot7},
                         {"defaultTimeout", MakeNonNegativeDuration(kGangRange)},
                         {"controllerWorkers", Schema::MakeInt64().WithRange({.min = 1}, kGangRange)},
                         {"defaultMatchPolicy", policy, k1Dot8}});
}

Schema MakeDeviceArgs(Release release) {
  const Schema text = Schema::MakeString();
  const Schema allocator = text.WithPredicate([](Value name) { return name.AsString().empty(); },
                                              kDeviceAllocator, Severity::kWarn, "is not used; remove it");
  const Schema strategy = MakeStrategySchema(Severity::kDeny).WithCheck(WarnOfMissingWeights);
  const Schema templates = Schema::MakeStruct(
      {{"configMapNamespace", text}, {"configMapName", text}, {"matchedResources", Schema::MakeList(text)}});
  const Schema models = Schema::MakeList(Schema::MakeStruct({{"vendor", text}, {"model", text}}));
  return MakeArgsStruct(release, {{"allocator", allocator},
                                  {"scoringStrategy", strategy},
                                  {"disableDeviceNUMATopologyAlignment", Schema::MakeBool(), k1Dot7},
                                  {"gpuSharedResourceTemplatesConfig", templates, k1Dot7},
                                  {"gpuShareUnsupportedModels", models, k1Dot8}});
}

constexpr std::string_view kBuiltInPlugins[] = {
    // Koordinator's
    "LoadAwareScheduling", "NodeNUMAResource", "Reservation", "ElasticQuota", "Coscheduling", "DeviceShare",
    "DefaultPreBind", "NodeResourcesFitPlus", "ScarceResourceAvoidance", "SchedulingHint",
    // Kubernetes', from 1.24 to 1.35
    "AzureDiskLimits", "CinderLimits", "DefaultBinder", "DefaultPreemption", "DynamicResources", "EBSLimits",
    "GangScheduling", "GCEPDLimits", "ImageLocality", "InterPodAffinity", "NodeAffinity",
    "NodeDeclaredFeatures", "NodeName", "NodePorts", "NodeResourcesBalancedAllocation", "NodeResourcesFit",
    "NodeUnschedulable", "NodeVolumeLimits", "PodTopologySpread", "PrioritySort", "SchedulingGates",
    "SelectorSpread", "TaintToleration", "VolumeBinding", "VolumeRestrictions", "VolumeZone"};

}  // namespace

const Schema* FindArgsSchema(std::string_view plugin, Release release) {
  if (plugin == "LoadAwareScheduling") return &GetCachedSchema<MakeLoadAwareArgs>(release);
  if (plugin == "NodeNUMAResource") return &GetCachedSchema<MakeNumaArgs>(release);
  if (plugin == "Reservation") return &GetCachedSchema<MakeReservationArgs>(release);
  if (plugin == "ElasticQuota") return &GetCachedSchema<MakeQuotaArgs>(release);
  if (plugin == "Coscheduling") return &GetCachedSchema<MakeGangArgs>(release);
  if (plugin == "DeviceShare") return &GetCachedSchema<MakeDeviceArgs>(release);
  return nullptr;
}

std::span<const std::string_view> GetBuiltInPlugins() { return kBuiltInPlugins; }

}  // namespace usher::koordinator::scheduler
