#include <algorithm>

#include <fmt/core.h>

#include "admission/hooks/spec_hooks.h"
#include "cache/kinds/kosmos.h"
#include "model/apimachinery/schema.h"
#include "model/kosmos/resources.h"
#include "validators/common/selector_terms.h"
#include "validators/kosmos/plugins.h"

namespace usher::kosmos {
namespace {

constexpr Rule kResponseTime{"sla.response-time", Severity::kDeny,
                             "An SLA's response time is missing, or is not a positive quantity"};
constexpr Rule kLogic{"sla.logic", Severity::kWarn,
                      "An SLA's recommender logic is unknown, so KOSMOS falls back to fixed gain"};
constexpr Rule kBounds{"sla.bounds", Severity::kDeny,
                       "An SLA's quantity is negative or invalid, or its maximum is 0 or below its minimum"};
constexpr Rule kDefaultInBounds{"sla.default-in-bounds", Severity::kWarn,
                                "An SLA has no default resources, or they are outside its bounds"};
constexpr Rule kReplicas{"sla.replicas", Severity::kDeny, "An SLA's replica bounds are negative or reversed"};
constexpr Rule kSlaService{"sla.service", Severity::kDeny,
                           "An SLA's Service selector is missing or invalid, or its container name is empty"};
constexpr Rule kOverlap{"sla.overlap", Severity::kWarn, "Two SLAs select the same Service"};

void ValidateRecommender(ReviewContext& review, Value spec) {
  if (const Value time = spec["metric"]["responseTime"]; Quantity::FromJsonOrZero(time) <= Quantity()) {
    review.Deny(kResponseTime, FieldPath("spec.metric.responseTime"), time,
                "must be a positive quantity of seconds (100m is 100 ms); the recommender divides by it");
  }
  const Value logic = spec["recommenderLogic"];
  // KOSMOS's API reference documents this spelling as the default, and the fallback gives it fixed gain.
  if (logic.AsString() == "fixed_gain_control") return;
  constexpr std::string_view kLogics[] = {"fixedGainControl", "adaptiveGainControl"};
  ValidateEnum(logic, kLogics, kLogic, Severity::kWarn, FieldPath("spec.recommenderLogic"), review);
}

// One entry of defaultResources, minResources or maxResources.
struct SlaQuantity {
  std::string ToString() const { return fmt::format("{} ({})", path.ToString(), quantity->ToString()); }

  FieldPath path;
  Value value;
  std::optional<Quantity> quantity;  // nullopt if `value` is absent or invalid.
};

SlaQuantity ValidateQuantity(ReviewContext& review, Value spec, std::string_view field, Resource resource) {
  const std::string_view name = GetResourceName(resource);
  const Value value = spec[field][name];
  SlaQuantity entry{FieldPath("spec").Child(field).Key(name), value, Quantity::FromJson(value)};
  if (value.Exists() && (!entry.quantity || entry.quantity->IsNegative())) {
    review.Deny(kBounds, entry.path, value, "must be a non-negative quantity, such as 500m or 256Mi");
    entry.quantity.reset();
  }
  return entry;
}

void ValidateResourceBounds(ReviewContext& review, Value spec, Resource resource) {
  const SlaQuantity initial = ValidateQuantity(review, spec, "defaultResources", resource);
  const SlaQuantity min = ValidateQuantity(review, spec, "minResources", resource);
  const SlaQuantity max = ValidateQuantity(review, spec, "maxResources", resource);
  if (max.quantity && max.quantity->IsZero()) {
    review.Deny(kBounds, max.path, max.value, "must be positive; omit it for no maximum");
  } else if (min.quantity && max.quantity && *min.quantity > *max.quantity) {
    review.Deny(kBounds, min.path, min.value, "must not exceed " + max.ToString());
  } else if (initial.quantity && min.quantity && *initial.quantity < *min.quantity) {
    review.Warn(
        kDefaultInBounds, initial.path, initial.value,
        fmt::format("new pods start below {}; raise the default or lower the minimum", min.ToString()));
  } else if (initial.quantity && max.quantity && *initial.quantity > *max.quantity) {
    review.Warn(
        kDefaultInBounds, initial.path, initial.value,
        fmt::format("new pods start above {}; lower the default or raise the maximum", max.ToString()));
  }
}

void ValidateResources(ReviewContext& review, Value spec) {
  bool has_default = false;
  for (const Resource resource : kResources) {
    ValidateResourceBounds(review, spec, resource);
    has_default |= spec["defaultResources"][GetResourceName(resource)].Exists();
  }
  if (has_default) return;
  review.Warn(kDefaultInBounds, FieldPath("spec.defaultResources"), {},
              "has no cpu or memory, so a container without requests is never scaled; set both");
}

void ValidateReplicas(ReviewContext& review, Value spec) {
  const auto validate_count = [&](std::string_view field, int64_t default_count) -> std::optional<int64_t> {
    const std::optional<int64_t> count = spec[field] ? spec[field].AsInteger() : default_count;
    if (count && *count >= 0) return count;
    review.Deny(kReplicas, FieldPath("spec").Child(field), spec[field], "must be a non-negative integer");
    return std::nullopt;
  };
  const std::optional<int64_t> min = validate_count("minReplicas", 1);
  const std::optional<int64_t> max = validate_count("maxReplicas", 100);
  if (!min || !max || *min <= *max) return;
  review.Deny(kReplicas, FieldPath("spec.minReplicas"), Literal(*min),
              fmt::format("must not exceed maxReplicas ({})", *max));
}

void ValidateService(ReviewContext& review, Value service) {
  const Value selector = service["selector"];
  const FieldPath path("spec.service.selector");
  if (!selector.IsObject()) review.Deny(kSlaService, path, selector, ReadServiceSelector(selector).error());
  ValidateSelectorTerms(selector, MatchLabelsValidation::kWithExpressions, kSlaService, path, review);
  if (!service["container"].AsString().empty()) return;
  review.Deny(kSlaService, FieldPath("spec.service.container"), service["container"],
              "must be the name of the container to scale in the Services' pods");
}

void ValidateNoOverlap(const SlaStore& slas, const ServiceStore& services, ReviewContext& review,
                       const CachedObject<Sla>& sla) {
  const std::string_view namespace_name = sla.id.GetNamespace();
  ServiceStore::ObjectList selected = *services.ListByIndex(namespace_name);
  std::erase_if(selected, [&](const auto& service) { return !sla.MatchesService(*service); });
  const IndexedStore<Sla>* live_slas = selected.empty() ? nullptr : review.List(slas, namespace_name);
  if (live_slas == nullptr) return;
  const auto others = live_slas->ListByIndex(namespace_name);
  for (const SlaStore::ObjectPtr& other : *others) {
    const std::string_view other_name = other->id.GetName();
    if (other_name == sla.id.GetName()) continue;
    const auto shared =
        std::ranges::find_if(selected, [&](const auto& service) { return other->MatchesService(*service); });
    if (shared == selected.end()) continue;
    review.Warn(kOverlap, FieldPath("spec.service.selector"), {},
                fmt::format("ServiceLevelAgreement {} also selects Service {}, and only {} applies, as the "
                            "first by name; narrow one of the selectors",
                            other_name, (*shared)->id.GetName(), std::min(other_name, sla.id.GetName())));
  }
}

}  // namespace

Plugin MakeSlaValidationPlugin(PluginContext& context) {
  const auto validate = [&slas = context.Require<SlaStore>(), &services = context.Require<ServiceStore>()](
                            ReviewContext& review, Value object) {
    const Value spec = object["spec"];
    ValidateRecommender(review, spec);
    ValidateResources(review, spec);
    ValidateReplicas(review, spec);
    ValidateService(review, spec["service"]);
    ValidateNoOverlap(slas, services, review, CachedObject<Sla>(object));
  };
  return {
      .name = "sla-validation",
      .summary = "Validates that KOSMOS's recommender and PodScales can use a ServiceLevelAgreement",
      .rules = {&kResponseTime, &kLogic, &kBounds, &kDefaultInBounds, &kReplicas, &kSlaService, &kOverlap},
      .hooks = {
          MakeSpecValidationHook(MakeSpecWebhook("servicelevelagreements"), GetSlaResource(), validate)}};
}

}  // namespace usher::kosmos
