#include <cmath>

#include <fmt/core.h>

#include "base/go_scalars.h"
#include "model/apimachinery/labels.h"
#include "model/katalyst/resources.h"
#include "model/kubernetes/pod.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kNocField{"noc.field", Severity::kDeny, "A NodeOvercommitConfig field has the wrong type"};
constexpr Rule kNocRatio{"noc.ratio", Severity::kDeny, "The cpu or memory ratio is not a finite number"};
constexpr Rule kNocSelector{"noc.selector", Severity::kDeny, "The node pool is not a valid label value"};
constexpr Rule kNocInert{"noc.inert", Severity::kWarn,
                         "A ratio is below 1 or is not for cpu or memory, or the node pool is empty"};
constexpr Rule kHighRatio{"overcommit.high-ratio", Severity::kWarn,
                          "A NodeOvercommitConfig ratio is above 20, and is probably a percentage"};
constexpr Rule kNocDuplicate{"noc.duplicate", Severity::kWarn,
                             "Another NodeOvercommitConfig has the same pool"};

constexpr double kMaxPlausibleRatio = 20;
constexpr std::string_view kPoolField = "nodeOvercommitSelectorVal";

ApiResource GetOvercommitConfigResource() {
  return MakeClusterResource("overcommit", "NodeOvercommitConfig");
}

struct OvercommitConfig {
  explicit OvercommitConfig(Value object) : pool(object["spec"][kPoolField].AsString()) {}

  std::string pool;
};

// NodeOvercommitConfigs, indexed by pool.
struct OvercommitConfigStore : IndexedStore<OvercommitConfig> {
  OvercommitConfigStore()
      : IndexedStore(
            {.resource = GetOvercommitConfigResource(), .is_watched = false},
            [](const CachedObject<OvercommitConfig>& config) { return std::string_view(config.pool); }) {}
};

void ValidateOvercommitRatios(Value ratios, const FieldPath& ratios_path, Findings& findings) {
  for (const Value ratio : ratios.GetMembers()) {
    const FieldPath path = ratios_path.Key(ratio.GetKey());
    const std::optional<double> number = ParseFloat(ratio.AsString());
    if (ratio.GetKey() != kCpu && ratio.GetKey() != kMemory) {
      findings.Warn(kNocInert, path, ratio, "is ignored; only cpu and memory can be overcommitted");
    } else if (!number || !std::isfinite(*number)) {
      findings.Deny(kNocRatio, path, ratio, R"(must be a finite number, such as "1.5")");
    } else if (*number < 1) {
      findings.Warn(kNocInert, path, ratio, "is treated as 1; use a ratio of at least 1");
    } else if (*number > kMaxPlausibleRatio) {
      findings.Warn(kHighRatio, path, ratio,
                    fmt::format(R"(multiplies the nodes' {0} by {1}; for {1}%, write "{2:g}")",
                                ratio.GetKey(), *number, *number / 100));
    }
  }
}

void ValidateOvercommitPool(ReviewContext& review, Value object, const OvercommitConfigStore& store) {
  const Value pool = object["spec"][kPoolField];
  const FieldPath path = FieldPath("spec").Child(kPoolField);
  if (pool.AsString().empty()) {
    review.Warn(kNocInert, path, pool,
                "selects no node; set it to a value of the label katalyst.kubewharf.io/overcommit_node_pool");
  } else if (!IsLabelValue(pool.AsString())) {
    review.Deny(kNocSelector, path, pool,
                fmt::format("would stop the resync of every config; must be {}", kLabelValueSyntax));
  } else if (const auto* configs = review.List(store)) {
    const auto others = configs->ListByIndex(pool.AsString());
    for (const auto& other : *others) {
      if (other->id.GetName() == object["metadata"]["name"].AsString()) continue;
      review.Warn(
          kNocDuplicate, path, pool,
          fmt::format("is also the pool of {}, and only the newest config applies; delete one of them",
                      other->id.GetName()));
    }
  }
}

}  // namespace

Plugin MakeKatalystOvercommitConfigPlugin(PluginContext& context) {
  const Schema spec = Schema::MakeStruct({
      {kPoolField, Schema::MakeString()},
      {"resourceOvercommitRatio", Schema::MakeMap(Schema::MakeString()).WithCheck(ValidateOvercommitRatios)},
  });
  const auto& store = context.Require<OvercommitConfigStore>();
  const auto validate = [spec, &store](ReviewContext& review, Value object) {
    ValidateSpec(object, spec, kNocField, review);
    ValidateOvercommitPool(review, object, store);
  };
  return {
      .name = "katalyst-overcommit-config",
      .summary = "Validates NodeOvercommitConfigs",
      .rules = {&kNocField, &kNocRatio, &kNocSelector, &kNocInert, &kHighRatio, &kNocDuplicate},
      .hooks = {MakeSpecValidationHook(MakeControllerWebhook(), GetOvercommitConfigResource(), validate)}};
}

}  // namespace usher::katalyst
