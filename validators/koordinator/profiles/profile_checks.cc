#include "admission/hooks/spec_hooks.h"
#include "model/apimachinery/decode.h"
#include "model/apimachinery/int_or_string.h"
#include "model/koordinator/profile.h"
#include "model/koordinator/resources.h"
#include "validators/koordinator/annotations/selector_schemas.h"
#include "validators/koordinator/plugins.h"
#include "validators/koordinator/profiles/checks.h"

namespace usher::koordinator {
namespace {

void ValidateSelectors(Value spec, Findings& findings) {
  static const Schema kSchema = MakeValidSelectorSchema(kProfileSelector);
  const DecodeOptions options{.name_matching = DecodeOptions::NameMatching::kExact,
                              .malformed_rule = &kProfileSelector};
  bool has_selector = false;
  for (const std::string_view name : {"selector", "namespaceSelector"}) {
    const DecodeResult selector =
        DecodeValue(spec[name], kSchema, options, FieldPath("spec").Child(name), findings);
    has_selector |= selector.is_malformed || !selector.GetValue()["matchLabels"].empty() ||
                    !selector.GetValue()["matchExpressions"].empty();
  }
  if (has_selector) return;
  findings.Warn(profiles::kBroad, FieldPath("spec.selector"), {},
                "is empty, as is namespaceSelector, so the profile mutates every new pod; set one of them");
}

void ValidateProbability(Value probability, Findings& findings) {
  if (!probability) return;
  const FieldPath path("spec.probability");
  if (const std::optional<int64_t> percent = ParseIntOrPercent(probability); !percent) {
    findings.Deny(kProfileProbability, path, probability,
                  R"(must be an integer from 0 to 100, or a percentage such as "50%")");
  } else if (*percent < 0 || *percent > 100) {
    findings.Warn(kProfileProbability, path, probability,
                  *percent < 0 ? "acts as 0, the minimum" : "acts as 100, the maximum");
  }
}

}  // namespace

Plugin MakeProfileChecksPlugin(PluginContext& context) {
  using namespace profiles;
  const auto validate = [&classes = context.Require<PriorityClassStore>(),
                         &stored_profiles = context.Require<ProfileStore>()](ReviewContext& review,
                                                                             Value profile) {
    const Value spec = profile["spec"];
    ValidateSelectors(spec, review);
    ValidateProbability(spec["probability"], review);
    ValidateMetadata(spec, review);
    ValidatePatch(spec["patch"], review);
    ValidateInjectedValues(review, profile, classes);
    ValidateClassConflicts(review, profile, stored_profiles, classes);
  };
  return {.name = "profile-checks",
          .summary = "Validates a ClusterColocationProfile before it is applied to any pod",
          .rules = {&kProfileSelector, &kProfileProbability, &kMetadata, &kProfilePatch, &kValues, &kClasses,
                    &kBroad, &kMapping, &kProfileConflict},
          .hooks = {MakeSpecValidationHook(MakeSpecWebhook("profiles"), GetProfileResource(), validate)}};
}

}  // namespace usher::koordinator
