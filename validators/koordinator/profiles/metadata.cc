#include <unordered_map>
#include <unordered_set>

#include <fmt/core.h>

#include "json/json_writer.h"
#include "model/apimachinery/decode.h"
#include "model/koordinator/names.h"
#include "validators/koordinator/profiles/checks.h"

namespace usher::koordinator::profiles {
namespace {

void ValidateLabelKey(std::string_view key, const FieldPath& path, Findings& findings) {
  if (!IsLabelKey(key)) findings.Deny(kMetadata, path, key, fmt::format("a key must be {}", kLabelKeySyntax));
}

void ValidateAnnotationKey(std::string_view key, const FieldPath& path, Findings& findings) {
  if (key == kReservePodAnnotation)
    return findings.Deny(kMetadata, path, key, "only koord-scheduler may set this annotation");
  // Unlike in a label key, the prefix may contain uppercase letters.
  if (!IsLabelKey(ToLowercase(key))) ValidateLabelKey(key, path, findings);
}

// Validates the maps `labels` and `annotations` of `object`. In a patch, null deletes an entry, and a key
// that starts with $ is a directive.
void ValidateMaps(Value object, bool is_patch, const FieldPath& path, Findings& findings) {
  const auto is_written = [&](Value member) {
    return !is_patch || (member && !member.GetKey().starts_with('$'));
  };
  for (const Value label : object["labels"].GetMembers()) {
    if (!is_written(label)) continue;
    const FieldPath label_path = path.Child("labels").Key(label.GetKey());
    ValidateLabelKey(label.GetKey(), label_path, findings);
    if (!IsLabelValue(label.AsString()))
      findings.Deny(kMetadata, label_path, label, fmt::format("must be {}", kLabelValueSyntax));
  }
  for (const Value annotation : object["annotations"].GetMembers()) {
    if (!is_written(annotation)) continue;
    ValidateAnnotationKey(annotation.GetKey(), path.Child("annotations").Key(annotation.GetKey()), findings);
  }
}

template <auto ValidateTargetKey>
void ValidateMapping(Value mapping, const FieldPath& path, Findings& findings) {
  std::unordered_set<std::string_view> sources;
  for (const Value target : mapping.GetMembers()) sources.insert(target.GetKey());
  std::unordered_map<std::string_view, std::string_view> source_by_target;
  for (const Value target : mapping.GetMembers()) {
    const FieldPath target_path = path.Key(target.GetKey());
    ValidateTargetKey(target.AsString(), target_path, findings);
    const auto [first, inserted] = source_by_target.try_emplace(target.AsString(), target.GetKey());
    if (!inserted) {
      findings.Warn(
          kMapping, target_path, target,
          "is also the target of " + QuoteString(first->second) + ", and only one source is copied");
    } else if (sources.contains(target.AsString())) {
      findings.Warn(kMapping, target_path, target,
                    "is also a source, and mappings are not transitive; map from the original key instead");
    }
  }
}

void ValidateSuffixes(Value spec, const FieldPath& path, Findings& findings) {
  const Labels labels(spec["labels"]);
  for (const Value suffix : spec["labelSuffixes"].GetMembers()) {
    // If the profile does not set the label, the pod's value can be one character, or empty.
    const std::optional<std::string_view> value = labels.Find(suffix.GetKey());
    if (!value && IsLabelValue(suffix.AsString())) continue;
    if (IsLabelValue(std::string(value.value_or("a")).append(suffix.AsString()))) continue;
    findings.Deny(kMetadata, path.Child("labelSuffixes").Key(suffix.GetKey()), suffix,
                  fmt::format("the label value with this suffix must be {}", kLabelValueSyntax));
  }
}

}  // namespace

void ValidateMetadata(Value spec, Findings& findings) {
  static const Schema kStringMap = Schema::MakeMap(Schema::MakeString());
  static const Schema kSchema = Schema::MakeStruct({
      {"labels", kStringMap},
      {"annotations", kStringMap},
      {"labelKeysMapping", kStringMap.WithCheck(ValidateMapping<ValidateLabelKey>)},
      {"annotationKeysMapping", kStringMap.WithCheck(ValidateMapping<ValidateAnnotationKey>)},
      {"labelSuffixes", kStringMap},
      {"schedulerName", Schema::MakeString()},
      {"qosClass", Schema::MakeString()},
      {"priorityClassName", Schema::MakeString()},
      // The number becomes a label value, which cannot start with a minus sign.
      {"koordinatorPriority", Schema::MakeInt32().WithRange({.min = 0}, kMetadata)},
  });
  const FieldPath path("spec");
  const DecodeOptions options{.name_matching = DecodeOptions::NameMatching::kExact,
                              .malformed_rule = &kMetadata};
  const DecodeResult decoded = DecodeValue(spec, kSchema, options, path, findings);
  ValidateSuffixes(decoded.GetValue(), path, findings);
  ValidateMaps(decoded.GetValue(), /*is_patch=*/false, path, findings);
  ValidateMaps(spec["patch"]["metadata"], /*is_patch=*/true, FieldPath("spec.patch.metadata"), findings);
}

}  // namespace usher::koordinator::profiles
