#include "model/koordinator/gang.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "base/duration.h"
#include "base/text.h"
#include "json/json_writer.h"
#include "model/apimachinery/labels.h"
#include "validators/koordinator/annotations/checks.h"

namespace usher::koordinator::annotations {
namespace {

Value GetFirstNonEmpty(Value first, Value second) { return first.AsString().empty() ? second : first; }

FieldPath GetSettingPath(const PodView& view, const SchedulingMetadata& metadata, Value setting) {
  const bool is_label = setting.GetNode() == metadata.gang_min_label.GetNode();
  return is_label ? view.GetLabelPath(setting) : view.GetAnnotationPath(setting);
}

void WarnOfUnusedSettings(const PodView& view, const SchedulingMetadata& metadata, Findings& findings) {
  for (const Value setting :
       {metadata.gang_min_label, metadata.gang_min, metadata.gang_groups, metadata.gang_total,
        metadata.gang_mode, metadata.gang_match, metadata.gang_match_alias, metadata.gang_wait}) {
    if (!setting) continue;
    return findings.Warn(kGangName, GetSettingPath(view, metadata, setting), {},
                         fmt::format("is ignored without a gang name; set {}", kGangNameAnnotation));
  }
}

// Returns min-available, or 0 if it is absent or not an integer.
int32_t ValidateMinAvailable(const PodView& view, const SchedulingMetadata& metadata, Findings& findings) {
  const Value setting = GetFirstNonEmpty(metadata.gang_min_label, metadata.gang_min);
  const std::optional<int32_t> min_available = ParseInt32(setting.AsString());
  if (!setting) {
    if (view.is_partial) return 0;
    findings.Warn(kGangMin, FieldPath::ForAnnotation(kGangMinAnnotation), {},
                  "is absent, so the pod stays Pending until another gang member or a PodGroup sets it");
  } else if (!min_available) {
    findings.Deny(kGangMin, GetSettingPath(view, metadata, setting), setting,
                  "must be a 32-bit integer, or the pod stays Pending");
  } else if (*min_available <= 0) {
    findings.Warn(kGangMin, GetSettingPath(view, metadata, setting), setting,
                  "has no effect; must be at least 1");
  }
  return min_available.value_or(0);
}

// Returns whether `id` is "namespace/name". The name may contain slashes.
bool IsGangId(std::string_view id) {
  const size_t slash = id.find('/');
  return slash != std::string_view::npos && slash + 1 < id.size() && IsDnsSubdomain(id.substr(0, slash));
}

void ValidateGroups(const PodView& view, Value annotation, std::string_view gang_name, Findings& findings) {
  static const Schema kSchema = Schema::MakeList(Schema::MakeAny());
  const DecodeResult groups =
      view.DecodeAnnotation(annotation, kSchema, kGangGroups, findings, Severity::kWarn);
  const auto ids = groups.GetValue().GetItems();
  for (const auto& [index, id] : std::views::enumerate(ids)) {
    if (IsGangId(id.AsString())) continue;
    findings.Deny(kGangGroups, view.GetAnnotationPath(annotation).Index(index), id,
                  R"(must be "namespace/name", or the pod stays Pending)");
  }
  const std::string gang_id = fmt::format("{}/{}", view.namespace_name, gang_name);
  if (view.is_partial || groups.GetValue().empty() || std::ranges::contains(ids, gang_id, &Value::AsString))
    return;
  findings.Warn(kGangGroups, view.GetAnnotationPath(annotation), {},
                "must also list the pod's own gang, " + QuoteString(gang_id));
}

void ValidateGangOptions(const PodView& view, const SchedulingMetadata& metadata, Findings& findings) {
  static constexpr std::string_view kModes[] = {"Strict", "NonStrict"};
  const int32_t min_available = ValidateMinAvailable(view, metadata, findings);
  const auto validate_enum = [&](Value option, std::span<const std::string_view> values) {
    if (option.AsString().empty() || std::ranges::contains(values, option.AsString())) return;
    ValidateEnum(option, values, kGangOptions, Severity::kWarn, view.GetAnnotationPath(option), findings);
  };
  const auto warn_if_set = [&](Value option, const char* message) {
    if (!option.AsString().empty())
      findings.Warn(kGangOptions, view.GetAnnotationPath(option), option, message);
  };
  validate_enum(metadata.gang_mode, kModes);
  validate_enum(GetFirstNonEmpty(metadata.gang_match, metadata.gang_match_alias), kGangMatchPolicies);
  if (const auto total = ParseInt32(metadata.gang_total.AsString());
      !total || (*total != 0 && *total < min_available))
    warn_if_set(metadata.gang_total, "is ignored; must be 0, or an integer of at least min-available");
  if (const auto timeout = ParseDuration(metadata.gang_wait.AsString()); !timeout || timeout->count() < 0)
    warn_if_set(metadata.gang_wait,
                R"(is ignored; must be 0s or more, in units from ns to h, such as "30s")");
}

}  // namespace

void ValidateGang(const PodView& view, const SchedulingMetadata& metadata, Findings& findings) {
  if (!metadata.pod_group.AsString().empty()) return;  // The PodGroup defines the gang.
  const std::string_view name = GetFirstNonEmpty(metadata.gang_name_label, metadata.gang_name).AsString();
  if (name.empty() && !view.is_partial) return WarnOfUnusedSettings(view, metadata, findings);
  ValidateGangOptions(view, metadata, findings);
  if (!metadata.gang_groups.AsString().empty()) ValidateGroups(view, metadata.gang_groups, name, findings);
}

}  // namespace usher::koordinator::annotations
