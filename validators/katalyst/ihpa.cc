#include <iterator>
#include <sstream>

#include <fmt/core.h>

#include "base/timestamp.h"
#include "model/katalyst/resources.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kIhpaField{"ihpa.field", Severity::kDeny,
                          "An IntelligentHorizontalPodAutoscaler (IHPA) field has the wrong type"};
constexpr Rule kIhpaTarget{"ihpa.target", Severity::kDeny,
                           "An IHPA's target is not an apps/v1 Deployment or StatefulSet"};
constexpr Rule kIhpaReplicas{"ihpa.replicas", Severity::kDeny, "`maxReplicas` is below 1 or `minReplicas`"};
constexpr Rule kIhpaStrategy{"ihpa.strategy", Severity::kDeny,
                             "`scaleStrategy` is not Auto or Preview. Denies only Preview in the wrong case"};
constexpr Rule kIhpaTime{"ihpa.time", Severity::kWarn,
                         "A time bound does not start before it ends, or its `cronTab` is malformed"};

void ValidateReplicaBounds(Value bounds, const FieldPath& path, Findings& findings) {
  const Value max = bounds["maxReplicas"];
  const int64_t min = std::max<int64_t>(1, bounds["minReplicas"].AsInteger().value_or(1));
  if (!max || *max.AsInteger() >= min) return;
  findings.Deny(kIhpaReplicas, path.Child(max.GetKey()), max,
                min == 1 ? "must be at least 1" : fmt::format("must be at least minReplicas ({})", min));
}

void ValidateAutoscaler(Value spec, const FieldPath& spec_path, Findings& findings) {
  const FieldPath path = spec_path.Child("autoscaler");
  if (!spec["autoscaler"]["maxReplicas"])
    findings.Deny(kIhpaReplicas, path.Child("maxReplicas"), {}, "Required value: must be at least 1");
  const Value target = spec["autoscaler"]["scaleTargetRef"];
  const std::string_view kind = target["kind"].AsString();
  const bool is_kind_valid = kind == "Deployment" || kind == "StatefulSet";
  if (is_kind_valid && target["apiVersion"].AsString() == "apps/v1") return;
  const std::string_view field_name = is_kind_valid ? "apiVersion" : "kind";
  findings.Deny(kIhpaTarget, path.Child("scaleTargetRef").Child(field_name), target[field_name],
                "the target must be a Deployment or a StatefulSet, with apiVersion apps/v1");
}

void ValidateScaleStrategy(Value strategy, const FieldPath& path, Findings& findings) {
  if (strategy.AsString() == "Auto" || strategy.AsString() == "Preview") return;
  findings.Report(
      kIhpaStrategy, EqualsIgnoringCase(strategy.AsString(), "Preview") ? Severity::kDeny : Severity::kWarn,
      path, strategy, R"(is treated as "Auto", which scales the real workload; use "Auto" or "Preview")");
}

void ValidateCronTab(Value cron, const FieldPath& path, Findings& findings) {
  std::istringstream stream{std::string(cron.AsString())};
  std::vector<std::string> fields(std::istream_iterator<std::string>(stream), {});
  if (cron.AsString().starts_with("TZ=") || cron.AsString().starts_with("CRON_TZ="))
    fields.erase(fields.begin());
  if (fields.size() == 5 || (!fields.empty() && fields.front().starts_with('@'))) return;
  findings.Warn(kIhpaTime, path, cron,
                R"(never applies; use five fields such as "* 8-20 * * 1-5", or a macro such as "@daily")");
}

void ValidateTimeOrder(Value bound, const FieldPath& path, Findings& findings) {
  const std::optional<Timestamp> start = ParseTimestamp(bound["start"].AsString());
  const std::optional<Timestamp> end = ParseTimestamp(bound["end"].AsString());
  if (!start || !end || *start < *end) return;
  findings.Warn(kIhpaTime, path.Child("start"), bound["start"],
                fmt::format("must be before end ({}), or these bounds never apply", bound["end"].AsString()));
}

Schema MakeReplicaBoundsSchema(const Schema::Field& extra_field) {
  const Schema count = Schema::MakeInt32();
  return Schema::MakeStruct({extra_field, {"minReplicas", count}, {"maxReplicas", count}})
      .WithCheck(ValidateReplicaBounds);
}

}  // namespace

Plugin MakeKatalystIhpaPlugin(PluginContext& /*context*/) {
  const Schema timestamp = Schema::MakeString().WithPredicate(
      [](Value value) { return ParseTimestamp(value.AsString()).has_value(); }, kIhpaField, Severity::kDeny,
      R"(must be an RFC 3339 timestamp, such as "2031-11-20T08:00:00Z")");
  const Schema bound = MakeReplicaBoundsSchema({"cronTab", Schema::MakeString().WithCheck(ValidateCronTab)});
  const Schema time_bound =
      Schema::MakeStruct({{"start", timestamp}, {"end", timestamp}, {"bounds", Schema::MakeList(bound)}});
  const Schema spec = Schema::MakeStruct({
      {"autoscaler", MakeReplicaBoundsSchema({"scaleTargetRef", MakeWorkloadRefSchema()})},
      {"scaleStrategy", Schema::MakeString().WithCheck(ValidateScaleStrategy)},
      {"timeBounds", Schema::MakeList(time_bound.WithCheck(ValidateTimeOrder))},
  });
  return {.name = "katalyst-ihpa",
          .summary = "Validates IntelligentHorizontalPodAutoscalers",
          .rules = {&kIhpaField, &kIhpaTarget, &kIhpaReplicas, &kIhpaStrategy, &kIhpaTime},
          .hooks = {MakeSpecValidationHook(
              MakeControllerWebhook(),
              MakeNamespacedResource("autoscaling", "IntelligentHorizontalPodAutoscaler", "v1alpha2"),
              MakeSpecValidator(spec.WithCheck(ValidateAutoscaler), kIhpaField))}};
}

}  // namespace usher::katalyst
