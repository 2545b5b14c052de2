// The checks that apply after a node entry is merged over the cluster strategy and the defaults.

#include <unordered_map>

#include <fmt/core.h>

#include "json/lazy_field_path.h"
#include "validators/koordinator/ratchet_key.h"
#include "validators/koordinator/slo/config_keys.h"
#include "validators/koordinator/slo/rules.h"

namespace usher::koordinator::slo {
namespace {

constexpr int64_t kBestEffortCacheEnd = 30;
constexpr Schema::Range kNormalizationRange{.min = 1, .max = 5};

void ValidateBounds(const BoundPair& pair, Value fields, Value inherited, const LazyFieldPath& path,
                    Findings& findings) {
  // An entry that sets neither bound inherits both, which are validated in the cluster strategy.
  if (!fields[pair.lower] && !fields[pair.upper]) return;
  const auto get_merged = [&](std::string_view name, std::optional<int64_t> default_value) {
    const Value value = fields[name] ? fields[name] : inherited[name];
    return value ? value.AsInteger() : default_value;
  };
  const std::optional<int64_t> lower = get_merged(pair.lower, pair.default_lower);
  const std::optional<int64_t> upper = get_merged(pair.upper, pair.default_upper);
  if (lower && upper) {
    if (*lower < *upper) return;
    const std::string_view note =
        fields[pair.lower] && fields[pair.upper] ? "" : "; the unset bound is the cluster's or the default";
    findings.Deny(
        kPair, path.ToFieldPath().Child(pair.lower),
        MakeRatchetKey({std::to_string(*lower), std::to_string(*upper)}),
        fmt::format("Invalid value: {}: must be below {} ({}){}", *lower, pair.upper, *upper, note));
  } else if (!upper || !pair.derives_lower) {
    const Value bound = fields[upper ? pair.upper : pair.lower];
    findings.Warn(kPair, path.ToFieldPath().Child(bound.GetKey()), bound,
                  fmt::format("has no effect without {}; set both", upper ? pair.lower : pair.upper));
  }
}

// Calls visit(member, path, severity) for each member of the map `map_name` in each strategy, or for each
// field if `map_name` is empty. The severity is kDeny only if the member takes effect in an enabled strategy.
void ForEachSetting(const Strategies& strategies, std::string_view map_name, const auto& visit) {
  const auto get_settings = [&](const Strategy& strategy) {
    return (map_name.empty() ? strategy.fields : strategy.fields[map_name]).GetMembers();
  };
  const auto visit_setting = [&](const FieldPath& path, Value setting, bool is_effective) {
    visit(setting,
          map_name.empty() ? path.Child(setting.GetKey()) : path.Child(map_name).Key(setting.GetKey()),
          is_effective ? Severity::kDeny : Severity::kWarn);
  };
  const bool is_cluster_enabled = strategies.cluster.fields["enable"].AsBool().value_or(false);
  size_t enabled_count = 0;
  std::unordered_map<std::string_view, size_t> override_counts;
  for (const Strategy& entry : strategies.entries) {
    const bool is_enabled = entry.fields["enable"].AsBool().value_or(is_cluster_enabled);
    if (is_enabled) ++enabled_count;
    for (const Value setting : get_settings(entry)) {
      if (is_enabled) ++override_counts[setting.GetKey()];
      visit_setting(entry.path, setting, is_enabled);
    }
  }
  for (const Value setting : get_settings(strategies.cluster)) {
    const bool is_inherited = override_counts[setting.GetKey()] < enabled_count;
    visit_setting(strategies.cluster.path, setting, is_cluster_enabled || is_inherited);
  }
}

}  // namespace

void ValidateEvictionBounds(const Strategies& strategies, Findings& findings) {
  strategies.ForEach([&](const Strategy& strategy, Value inherited) {
    for (const BoundPair& pair :
         {kCpuEviction, kMemoryEviction, kSatisfaction, kAllocatableCpuEviction, kAllocatableMemoryEviction})
      ValidateBounds(pair, strategy.fields, inherited, LazyFieldPath(strategy.path), findings);
  });
}

void ValidateCacheRanges(const Strategies& strategies, Findings& findings) {
  strategies.ForEach([&](const Strategy& strategy, Value inherited) {
    for (const std::string_view name : kQosClasses) {
      BoundPair range = kCacheRange;
      if (name == "beClass") range.default_upper = kBestEffortCacheEnd;
      ValidateBounds(range, strategy.fields[name]["resctrlQOS"], inherited[name]["resctrlQOS"],
                     LazyFieldPath(strategy.path).Child(name).Child("resctrlQOS"), findings);
    }
  });
}

void ValidateNormalizationRatios(const Strategies& strategies, Findings& findings) {
  ForEachSetting(strategies, "", [&](Value field, const FieldPath& path, Severity severity) {
    if (field.GetKey() == "defaultRatio")
      ValidateRange(field, kNormalizationRange, kRange, severity, path, findings);
  });
  ForEachSetting(strategies, "ratioModel", [&](Value model, const FieldPath& path, Severity severity) {
    for (const Value ratio : model.GetMembers())
      ValidateRange(ratio, kNormalizationRange, kRange, severity, path.Child(ratio.GetKey()), findings);
  });
}

void ValidateAmplificationRatios(const Strategies& strategies, Findings& findings) {
  const auto validate = [&](Value ratio, const FieldPath& path, Severity severity) {
    // The CPU ratio is multiplied by the normalization ratio, which can raise it to 1 or more.
    ValidateRange((ratio ? Literal(ratio) : Literal(0)).GetValue(), {.min = 1}, kRange,
                  ratio.GetKey() == "cpu" ? Severity::kWarn : severity, path, findings);
  };
  ForEachSetting(strategies, "resourceAmplificationRatio", validate);
}

}  // namespace usher::koordinator::slo
