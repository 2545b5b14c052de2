#include <algorithm>
#include <ranges>
#include <unordered_set>

#include <fmt/core.h>

#include "admission/hooks/config_map_hooks.h"
#include "base/spelling.h"
#include "json/embedded_json.h"
#include "json/json_writer.h"
#include "json/yaml.h"
#include "model/apimachinery/decode.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/ratchet_key.h"
#include "validators/koordinator/scheduler/release.h"
#include "validators/koordinator/scheduler/rules.h"

namespace usher::koordinator {
namespace scheduler {
namespace {

// The name of the ConfigMap, and of its key.
constexpr std::string_view kConfigName = "koord-scheduler-config";
// Indexed by Release.
constexpr std::string_view kApiVersions[] = {"kubescheduler.config.k8s.io/v1beta2",
                                             "kubescheduler.config.k8s.io/v1beta3", kStableVersion};
// How koord-scheduler decodes its configuration and each plugin's args.
constexpr DecodeOptions kStrictOptions{.name_matching = DecodeOptions::NameMatching::kExact,
                                       .malformed_rule = &kType,
                                       .unknown_field_rule = &kUnknownField,
                                       .unknown_field_severity = Severity::kDeny};

// Returns the first member in `value`, at any depth, whose key is a duplicate, or an absent Value.
Value FindDuplicateMember(Value value) {
  std::unordered_set<std::string_view> keys;
  for (const Value child : value.GetChildren()) {
    if (value.IsObject() && !keys.insert(child.GetKey()).second) return child;
    if (const Value duplicate = FindDuplicateMember(child); duplicate.Exists()) return duplicate;
  }
  return {};
}

// Parses `text` as koord-scheduler's strict decoder does.
Result<FirstYamlDocument> ParseConfig(std::string_view text) {
  if (!TrimWhitespace(text).starts_with('{')) return ParseStrictYaml(text);
  Result<Document> parsed = ParseEmbeddedJson(text);
  if (!parsed) return Error{parsed.error() + " (text that starts with { is read as JSON, not YAML)"};
  if (const Value duplicate = FindDuplicateMember(parsed->GetRoot()); duplicate.Exists())
    return Error{"duplicate key " + QuoteString(duplicate.GetKey())};
  return FirstYamlDocument{.document = std::move(*parsed)};
}

// Returns a check of the names in `enabled` or `pluginConfig`. `consequence` is that of an unknown plugin.
Schema::Check MakePluginNamesCheck(std::string_view consequence) {
  return [consequence](Value plugins, const FieldPath& path, Findings& findings) {
    std::unordered_set<std::string_view> names;
    for (const auto& [index, plugin] : std::views::enumerate(plugins.GetItems())) {
      const std::string_view name = plugin["name"].AsString();
      if (!names.insert(name).second) {
        findings.Deny(kDuplicate, path.Index(index).Child("name"), name, "must be unique in this list");
      } else if (!std::ranges::contains(GetBuiltInPlugins(), name)) {
        findings.Warn(kUnknownPlugin, path.Index(index).Child("name"), name,
                      fmt::format("the standard koord-scheduler has no such plugin, and {}{}", consequence,
                                  FormatSuggestion(name, GetBuiltInPlugins())));
      }
    }
  };
}

Schema MakeExtensionPointsSchema(Release release) {
  const Schema plugins =
      Schema::MakeList(Schema::MakeStruct({{"name", Schema::MakeString()}, {"weight", Schema::MakeInt32()}}));
  const Schema plugin_set = Schema::MakeStruct(
      {{"enabled", plugins.WithCheck(MakePluginNamesCheck("will not start"))}, {"disabled", plugins}});
  std::vector<VersionedField> fields = {{"preEnqueue", plugin_set, k1Dot7}};
  for (const char* name : {"queueSort", "preFilter", "filter", "postFilter", "preScore", "score", "reserve",
                           "permit", "preBind", "bind", "postBind", "multiPoint"})
    fields.push_back({name, plugin_set});
  return MakeVersionedStruct(release, fields);
}

void ValidateArgsKind(Value args, std::string_view plugin, Release release, const FieldPath& path,
                      Findings& findings) {
  const auto require_value = [&](std::string_view field, std::string_view expected) {
    if (const std::string_view actual = args[field].AsString(); !actual.empty() && actual != expected)
      findings.Deny(kArgsKind, path.Child(field), actual, fmt::format("must be {}, or omitted", expected));
  };
  require_value("kind", std::string(plugin) + "Args");
  // Release 1.7 also accepts v1 args in a v1beta3 configuration.
  if (release != k1Dot7 || args["apiVersion"].AsString() != kStableVersion)
    require_value("apiVersion", kApiVersions[std::to_underlying(release)]);
}

void ValidatePluginArgs(Value profile, Release release, const FieldPath& path, Findings& findings) {
  std::unordered_set<std::string_view> enabled;
  for (const Value plugin_set : profile["plugins"].GetMembers()) {
    for (const Value plugin : plugin_set["enabled"].GetItems()) enabled.insert(plugin["name"].AsString());
  }
  for (const auto& [index, entry] : std::views::enumerate(profile["pluginConfig"].GetItems())) {
    const std::string_view plugin = entry["name"].AsString();
    const Schema* schema = FindArgsSchema(plugin, release);
    if (schema == nullptr) continue;
    const FieldPath args_path = path.Child("pluginConfig").Index(index).Child("args");
    const DecodeResult args =
        DecodeValueUnchecked(entry["args"], *schema, kStrictOptions, args_path, findings);
    ValidateArgsKind(args.GetValue(), plugin, release, args_path, findings);
    // koord-scheduler decodes all args, but validates only those of enabled plugins.
    findings.RunWithMaxSeverity(enabled.contains(plugin) ? Severity::kDeny : Severity::kWarn,
                                [&] { RunSchemaChecks(args.GetValue(), *schema, args_path, findings); });
  }
}

void ValidateSchedulerNames(Value profiles, const FieldPath& path, Findings& findings) {
  const bool is_optional = profiles.size() == 1;
  std::unordered_set<std::string_view> names;
  for (const auto& [index, profile] : std::views::enumerate(profiles.GetItems())) {
    const FieldPath name_path = path.Index(index).Child("schedulerName");
    const Value name = profile["schedulerName"];
    if (is_optional && !name) continue;
    if (name.AsString().empty()) {
      findings.Deny(kDuplicate, name_path, {}, "Required value: may be omitted only if there is one profile");
    } else if (!names.insert(name.AsString()).second) {
      findings.Deny(kDuplicate, name_path, name, "must be unique among the profiles");
    }
  }
}

void ValidateBackoffs(Value config, const FieldPath& path, Findings& findings) {
  const int64_t initial = config["podInitialBackoffSeconds"].AsInteger().value_or(1);
  const int64_t max = config["podMaxBackoffSeconds"].AsInteger().value_or(10);
  if (max >= initial) return;
  findings.Deny(
      kRange, path.Child("podMaxBackoffSeconds"),
      MakeRatchetKey({std::to_string(max), std::to_string(initial)}),
      fmt::format("Invalid value: {}: must be at least podInitialBackoffSeconds ({}); their defaults "
                  "are 10 and 1",
                  max, initial));
}

Schema MakeConfigSchema(Release release) {
  const Schema text = Schema::MakeString();
  const Schema any_map = Schema::MakeMap(Schema::MakeAny());
  const Schema percent = Schema::MakeInt32().WithRange({.min = 0, .max = 100}, kRange);
  const Schema plugin_config =
      Schema::MakeList(Schema::MakeStruct({{"name", text}, {"args", Schema::MakeAny()}}))
          .WithCheck(MakePluginNamesCheck("ignores these args"));
  const Schema profile = MakeVersionedStruct(release, {{"schedulerName", text},
                                                       {"percentageOfNodesToScore", percent, k1Dot8},
                                                       {"plugins", MakeExtensionPointsSchema(release)},
                                                       {"pluginConfig", plugin_config}})
                             .WithCheck([release](Value value, const FieldPath& path, Findings& findings) {
                               ValidatePluginArgs(value, release, path, findings);
                             });
  const std::vector<VersionedField> fields = {
      {"apiVersion", text},
      {"kind", text},
      {"parallelism", Schema::MakeInt32().WithRange({.min = 1}, kRange)},
      {"percentageOfNodesToScore", percent},
      {"podInitialBackoffSeconds", Schema::MakeInt64().WithRange({.min = 1}, kRange)},
      {"podMaxBackoffSeconds", Schema::MakeInt64()},
      {"leaderElection", any_map},
      {"clientConnection", any_map},
      {"extenders", Schema::MakeList(any_map)},
      {"enableProfiling", Schema::MakeBool()},
      {"enableContentionProfiling", Schema::MakeBool()},
      {"delayCacheUntilActive", Schema::MakeBool(), k1Dot8},
      {"healthzBindAddress", text, k1Dot4, k1Dot4},
      {"metricsBindAddress", text, k1Dot4, k1Dot4},
      {"profiles", Schema::MakeList(profile).WithCheck(ValidateSchedulerNames)}};
  return MakeVersionedStruct(release, fields).WithCheck(ValidateBackoffs);
}

void ValidateConfig(Value config, const FieldPath& path, Findings& findings) {
  const bool is_kind_valid = config["kind"].AsString() == "KubeSchedulerConfiguration";
  if (!is_kind_valid)
    findings.Deny(kVersion, path.Child("kind"), config["kind"], "must be KubeSchedulerConfiguration");
  const Value api_version = config["apiVersion"];
  const std::string_view* found = std::ranges::find(kApiVersions, api_version.AsString());
  if (found == std::end(kApiVersions)) {
    return findings.Deny(
        kVersion, path.Child("apiVersion"), api_version,
        fmt::format("must be {}, or v1beta3 or v1beta2 before Koordinator 1.8", kStableVersion));
  }
  if (*found != kStableVersion) {
    findings.Warn(kVersion, path.Child("apiVersion"), api_version,
                  fmt::format("Koordinator 1.8 rejects this version; migrate to {} first", kStableVersion));
  }
  const auto release = static_cast<Release>(found - std::begin(kApiVersions));
  if (is_kind_valid)
    DecodeValue(config, GetCachedSchema<MakeConfigSchema>(release), kStrictOptions, path, findings);
}

void ValidateConfigMap(ReviewContext& review, Value config_map) {
  const Value text = config_map["data"][kConfigName];
  const Value old_config_map = review.GetRequest().old_object;
  if (old_config_map && old_config_map["data"][kConfigName] == text) return;
  const FieldPath path = MakeConfigMapKeyPath(kConfigName);
  if (!text) return review.Warn(kSyntax, path, {}, "is absent; koord-scheduler reads this key");
  const Result<FirstYamlDocument> parsed = ParseConfig(text.AsString());
  if (!parsed || !parsed->document.GetRoot().IsObject()) {
    // The text is too long to print, but ratcheting must distinguish one malformed text from another.
    return review.Deny(kSyntax, path, InvalidValue::MakeRedacted(text),
                       parsed ? "the first document must be a KubeSchedulerConfiguration" : parsed.error());
  }
  if (parsed->has_trailing_content)
    review.Warn(kSyntax, path, {}, "only the first document is read; remove the others");
  ValidateConfig(parsed->document.GetRoot(), path, review);
}

}  // namespace
}  // namespace scheduler

Plugin MakeSchedulerConfigPlugin(PluginContext& context) {
  using namespace scheduler;
  return {.name = "scheduler-config",
          .summary = "Validates koord-scheduler's configuration and the args of its plugins",
          .rules = {&kSyntax, &kVersion, &kUnknownField, &kType, &kArgsKind, &kDuplicate, &kRange,
                    &kUnknownPlugin,
                    // The args of LoadAwareScheduling.
                    &kLoadFilterForced, &kLoadExpiry, &kLoadWeight, &kLoadThreshold, &kLoadFactor,
                    &kLoadEstimator, &kLoadAggregated,
                    // The args of the other plugins.
                    &kScoreType, &kScoreWeight, &kNumaBindPolicy, &kReservationWorkers,
                    &kReservationCandidates, &kReservationSeconds, &kReservationIgnored, &kQuotaDuration,
                    &kQuotaMax, &kQuotaHook, &kGangRange, &kGangMatch, &kDeviceAllocator},
          .hooks = {MakeConfigMapHook(context.GetSettings().koordinator.namespace_name,
                                      std::string(kConfigName), ValidateConfigMap)}};
}

}  // namespace usher::koordinator
