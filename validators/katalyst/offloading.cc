#include <filesystem>
#include <ranges>

#include "model/katalyst/names.h"
#include "model/katalyst/resources.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kTmoField{"tmo.field", Severity::kDeny,
                         "A memory offloading field has the wrong type, or `interval` is not a duration"};
constexpr Rule kRefaultPair{
    "tmo.refault-pair", Severity::kDeny,
    "A scan efficiency target is set without an accuracy target, which crashes agents"};
constexpr Rule kAccuracyIgnored{"tmo.accuracy-ignored", Severity::kWarn,
                                "An accuracy target is set without a scan efficiency target"};
constexpr Rule kPsiThreshold{"tmo.psi-threshold", Severity::kDeny,
                             "The PSI threshold is not positive. Denies only if offloading would use it"};
constexpr Rule kCgroupPath{"tmo.cgroup-path", Severity::kDeny, "A cgroup path is outside `/sys/fs/cgroup`"};
constexpr Rule kTmoRatio{"tmo.ratio", Severity::kWarn, "A probe size or a target is outside 0 to 1"};
constexpr Rule kTmoPolicy{"tmo.policy", Severity::kWarn, "A policy is not built into Katalyst"};
constexpr Rule kTmoQosLevel{"tmo.qos-level", Severity::kWarn, "Offloading is set for an unknown QoS level"};

void ValidateRefaultTargets(Value policy, const FieldPath& path, Findings& findings) {
  const Value accuracy = policy["reclaimAccuracyTarget"];
  const Value efficiency = policy["reclaimScanEfficiencyTarget"];
  if (efficiency && !accuracy) {
    findings.Deny(kRefaultPair, path.Child(efficiency.GetKey()), efficiency,
                  "requires reclaimAccuracyTarget, or every agent crashes, even with offloading disabled");
  } else if (accuracy && !efficiency) {
    findings.Warn(kAccuracyIgnored, path.Child(accuracy.GetKey()), accuracy,
                  "is ignored unless reclaimScanEfficiencyTarget is also set");
  }
}

void ValidatePsiThreshold(Value detail, const FieldPath& path, Findings& findings) {
  const Value threshold = detail["psiPolicy"]["psiAvg60Threshold"];
  if (!threshold || *threshold.AsNumber() > 0) return;
  const bool is_used = detail["enableTMO"].AsBool() == true && detail["policyName"].AsString() != "Refault";
  findings.Report(kPsiThreshold, is_used ? Severity::kDeny : Severity::kWarn,
                  path.Child("psiPolicy").Child(threshold.GetKey()), threshold,
                  "must be greater than 0, because agents divide the memory pressure by it");
}

void ValidateCgroupPath(Value entry, const FieldPath& path, Findings& findings) {
  const Value cgroup = entry["cgroupPath"];
  const std::string normalized = (std::filesystem::path(cgroup.AsString()).lexically_normal() / "").string();
  if (normalized.starts_with("/sys/fs/cgroup/")) return;
  findings.Deny(kCgroupPath, path.Child("cgroupPath"), cgroup, "must be /sys/fs/cgroup or a path under it");
}

Schema MakeConfigDetailSchema() {
  const Schema ratio = Schema::MakeNumber().WithRange({.min = 0, .max = 1}, kTmoRatio);
  const Schema refault = Schema::MakeStruct(
      {{"maxProbe", ratio}, {"reclaimAccuracyTarget", ratio}, {"reclaimScanEfficiencyTarget", ratio}});
  const Schema detail = Schema::MakeStruct({
      {"enableTMO", Schema::MakeBool()},
      {"enableSwap", Schema::MakeBool()},
      {"interval", Schema::MakeDuration()},
      {"policyName", Schema::MakeString().WithEnum({"PSI", "Refault", "Integrated"}, kTmoPolicy)},
      {"psiPolicy", Schema::MakeStruct({{"maxProbe", ratio}, {"psiAvg60Threshold", Schema::MakeNumber()}})},
      {"refaultPolicy", refault.WithCheck(ValidateRefaultTargets)},
  });
  return detail.WithCheck(ValidatePsiThreshold);
}

void ValidateOffloadingIndicators(const Schema& detail_schema, ReviewContext& review, Value spd) {
  for (const auto [index, indicator] : std::views::enumerate(spd["spec"]["extendedIndicator"].GetItems())) {
    if (indicator["name"].AsString() != "TransparentMemoryOffloading") continue;
    DecodeValue(indicator["indicators"]["configDetail"], detail_schema,
                {.name_matching = DecodeOptions::NameMatching::kExact, .malformed_rule = &kTmoField},
                FieldPath("spec.extendedIndicator").Index(index).Child("indicators.configDetail"), review);
  }
}

}  // namespace

Plugin MakeKatalystOffloadingPlugin(PluginContext& /*context*/) {
  const Schema detail = MakeConfigDetailSchema();
  const auto make_entry = [&](std::string_view key_name, const Schema& key) {
    return Schema::MakeStruct({{key_name, key}, {"configDetail", detail}});
  };
  const Schema text = Schema::MakeString();
  const Schema level = text.WithEnum(std::ranges::to<std::vector>(kQosLevels), kTmoQosLevel);
  const Schema config = Schema::MakeStruct({
      {"qosLevelConfig", Schema::MakeList(make_entry("qosLevel", level))},
      {"CgroupConfig", Schema::MakeList(make_entry("cgroupPath", text).WithCheck(ValidateCgroupPath))},
      {"poolNameConfig", Schema::MakeList(make_entry("poolName", text))},
  });
  const ApiResource resource = MakeNamespacedResource("config", "TransparentMemoryOffloadingConfiguration");
  return {
      .name = "katalyst-offloading",
      .summary = "Validates memory offloading, in its configurations and in ServiceProfileDescriptors",
      .rules = {&kTmoField, &kRefaultPair, &kAccuracyIgnored, &kPsiThreshold, &kCgroupPath, &kTmoRatio,
                &kTmoPolicy, &kTmoQosLevel},
      .hooks = {MakeSpecValidationHook(MakeConfigWebhook(), resource, MakeConfigValidator(config, kTmoField)),
                MakeSpecValidationHook(MakeFailOpenWebhook(), GetSpdResource(),
                                       std::bind_front(ValidateOffloadingIndicators, detail))}};
}

}  // namespace usher::katalyst
