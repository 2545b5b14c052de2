#include <fmt/core.h>

#include "model/apimachinery/decode.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/quotas/checks.h"
#include "validators/koordinator/ratchet_key.h"

namespace usher::koordinator {
namespace {

constexpr std::string_view kStrictKeysAnnotation =
    "quota.scheduling.koordinator.sh/max-strict-check-resource-keys";

const Schema& GetQuantitiesSchema() {
  static const Schema kSchema = Schema::MakeMap(
      Schema::MakeQuantity().WithCheck([](Value value, const FieldPath& path, Findings& findings) {
        if (const Quantity quantity = Quantity::FromJsonOrZero(value); quantity.IsNegative())
          findings.Deny(kQuotaNonNegative, path, quantity.ToString(), "must not be negative");
      }));
  return kSchema;
}

const Schema& GetNamesSchema() {
  static const Schema kSchema = Schema::MakeList(Schema::MakeString());
  return kSchema;
}

// Treats an empty annotation as absent. Reports a malformed one under `rule`, unless that is nullptr.
DecodeResult DecodeAnnotation(Value object, std::string_view key, const Schema& schema, const Rule* rule,
                              Findings& findings) {
  const std::string_view json = GetAnnotations(object)[key].AsString();
  return DecodeJson(json.empty() ? "null" : json, schema, {.malformed_rule = rule},
                    FieldPath::ForAnnotation(key), findings);
}

void ValidateMinWithinMax(const Quota& quota, Findings& findings) {
  for (const auto& [resource, min] : quota.min) {
    const std::optional<Quantity> max = quota.max.Find(resource);
    if (!max) {
      findings.Deny(kQuotaMinWithinMax, MakeMinPath(resource), min.ToString(),
                    fmt::format("requires spec.max[{}] of at least this value", resource));
    } else if (min > *max) {
      findings.Deny(kQuotaMinWithinMax, MakeMinPath(resource),
                    MakeRatchetKey({min.ToString(), max->ToString()}),
                    fmt::format(R"(Invalid value: "{}": must not exceed spec.max[{}] ({}))", min.ToString(),
                                resource, max->ToString()));
    }
  }
}

void ValidateMaxCoversUsed(Value object, const Quota& quota, Findings& findings) {
  const DecodeResult strict_keys =
      DecodeAnnotation(object, kStrictKeysAnnotation, GetNamesSchema(), &kQuotaMaxCoversUsed, findings);
  if (strict_keys.is_malformed || strict_keys.GetValue().empty()) return;
  const ResourceList used(object["status"]["used"]);
  ResourceList strict_used;
  for (const Value key : strict_keys.GetValue().GetItems()) {
    if (const auto quantity = used.Find(key.AsString())) strict_used.Set(key.AsString(), *quantity);
  }
  for (const auto& [resource, quantity] : strict_used) {
    const std::optional<Quantity> max = quota.max.Find(resource);
    if (max && *max >= quantity) continue;
    findings.Deny(
        kQuotaMaxCoversUsed, MakeMaxPath(resource), max ? InvalidValue(max->ToString()) : InvalidValue(),
        fmt::format("{0}must be at least status.used[{1}] ({2}), because {3} lists {1}",
                    max ? "" : "Required value: ", resource, quantity.ToString(), kStrictKeysAnnotation));
  }
}

}  // namespace

void ValidateQuotaFields(Value object, const Quota& quota, Findings& findings) {
  for (const std::string_view bound : {"min", "max"}) {
    DecodeValue(object["spec"][bound], GetQuantitiesSchema(), {.malformed_rule = &kQuotaNonNegative},
                FieldPath("spec").Child(bound), findings);
  }
  DecodeAnnotation(object, kQuotaWeightAnnotation, GetQuantitiesSchema(), &kQuotaNonNegative, findings);
  if (DecodeAnnotation(object, kQuotaNamespacesAnnotation, GetNamesSchema(), nullptr, findings)
          .is_malformed) {
    findings.Warn(kQuotaNamespaces, FieldPath::ForAnnotation(kQuotaNamespacesAnnotation),
                  GetAnnotations(object)[kQuotaNamespacesAnnotation],
                  R"(binds no namespace; must be a JSON list of strings, such as ["dev","prod"])");
  }
  ValidateMinWithinMax(quota, findings);
  ValidateMaxCoversUsed(object, quota, findings);
}

void ValidateChangedQuotaAnnotations(Value object, Value old_object, Findings& findings) {
  const auto validate_if_changed = [&](std::string_view key, const Schema& schema, const Rule& rule) {
    if (GetAnnotations(object)[key].AsString() != GetAnnotations(old_object)[key].AsString())
      DecodeAnnotation(object, key, schema, &rule, findings);
  };
  validate_if_changed(kQuotaWeightAnnotation, GetQuantitiesSchema(), kQuotaNonNegative);
  validate_if_changed(kStrictKeysAnnotation, GetNamesSchema(), kQuotaMaxCoversUsed);
}

}  // namespace usher::koordinator
