#include <fmt/core.h>

#include "model/apimachinery/int_or_string.h"
#include "model/apimachinery/labels.h"
#include "model/katalyst/resources.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kTideField{"tide.field", Severity::kDeny, "A TideNodePool field has the wrong type"};
constexpr Rule kTideReserve{"tide.reserve", Severity::kDeny,
                            "An online or offline reserve is missing, or is not an integer or a percentage"};
constexpr Rule kTideLabel{"tide.label", Severity::kDeny, "A TideNodePool has an invalid node label"};
constexpr Rule kTideTaint{"tide.taint", Severity::kDeny, "A TideNodePool has an invalid node taint"};
constexpr Rule kTideOdd{"tide.odd", Severity::kWarn,
                        "A TideNodePool selects every node, or its online and offline labels are equal"};

void ValidateKeyAndValue(const Rule& rule, Value pair, const FieldPath& path, Findings& findings) {
  if (!IsLabelKey(pair["key"].AsString()))
    findings.Deny(rule, path.Child("key"), pair["key"], fmt::format("must be {}", kLabelKeySyntax));
  if (!IsLabelValue(pair["value"].AsString()))
    findings.Deny(rule, path.Child("value"), pair["value"], fmt::format("must be {}", kLabelValueSyntax));
}

void ValidateTaint(Value taint, const FieldPath& path, Findings& findings) {
  ValidateKeyAndValue(kTideTaint, taint, path, findings);
  constexpr std::string_view kEffects[] = {"NoSchedule", "PreferNoSchedule", "NoExecute"};
  ValidateEnum(Literal(taint["effect"].AsString()).GetValue(), kEffects, kTideTaint, Severity::kDeny,
               path.Child("effect"), findings);
}

void ValidateNodeConfigs(Value spec, const FieldPath& spec_path, Findings& findings) {
  const Value configs = spec["nodeConfigs"];
  const FieldPath path = spec_path.Child("nodeConfigs");
  for (const std::string_view field : {"online", "offline"}) {
    const Value reserve = configs["reserve"][field];
    if (ParseIntOrPercent(reserve)) continue;
    findings.Deny(kTideReserve, path.Child("reserve").Child(field), reserve,
                  R"(must be an unquoted integer or a whole percentage such as "20%", or reconciles fail)");
  }
  if (configs["nodeSelector"].empty()) {
    findings.Warn(kTideOdd, path.Child("nodeSelector"), configs["nodeSelector"],
                  "is empty, so this pool selects every node; list the labels of its nodes");
  }
  if (const Value offline = configs["offlineLabel"]; offline && offline == configs["onlineLabel"]) {
    findings.Warn(
        kTideOdd, path.Child(offline.GetKey()), offline,
        "equals onlineLabel, so pods cannot distinguish offline from online nodes; change one label");
  }
}

}  // namespace

Plugin MakeKatalystTidePlugin(PluginContext& /*context*/) {
  const Schema text = Schema::MakeString();
  const Schema label = Schema::MakeStruct({{"key", text}, {"value", text}})
                           .WithCheck(std::bind_front(ValidateKeyAndValue, std::cref(kTideLabel)));
  const Schema taint =
      Schema::MakeStruct({{"key", text}, {"value", text}, {"effect", text}}).WithCheck(ValidateTaint);
  const Schema node_configs = Schema::MakeStruct({
      {"nodeSelector", Schema::MakeMap(text)},
      {"onlineLabel", label},
      {"offlineLabel", label},
      {"tideLabel", label},
      {"reserve", Schema::MakeStruct({{"online", Schema::MakeAny()}, {"offline", Schema::MakeAny()}})},
  });
  const Schema taints = Schema::MakeStruct({{"evictOnlinePodTaint", taint}, {"evictOfflinePodTaint", taint}});
  const Schema spec = Schema::MakeStruct(
      {{"nodeConfigs", node_configs}, {"evictStrategy", Schema::MakeStruct({{"watermark", taints}})}});
  return {
      .name = "katalyst-tide",
      .summary = "Validates TideNodePools",
      .rules = {&kTideField, &kTideReserve, &kTideLabel, &kTideTaint, &kTideOdd},
      .hooks = {MakeSpecValidationHook(MakeControllerWebhook(), MakeClusterResource("tide", "TideNodePool"),
                                       MakeSpecValidator(spec.WithCheck(ValidateNodeConfigs), kTideField))}};
}

}  // namespace usher::katalyst
