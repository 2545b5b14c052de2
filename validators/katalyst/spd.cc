#include "model/katalyst/resources.h"
#include "validators/katalyst/plugins.h"
#include "validators/katalyst/spec.h"

namespace usher::katalyst {
namespace {

constexpr Rule kSpdField{"spd.field", Severity::kDeny, "A ServiceProfileDescriptor field has the wrong type"};
constexpr Rule kSpdBaseline{"spd.baseline", Severity::kDeny, "A `baselinePercent` is outside 0 to 100"};

}  // namespace

Plugin MakeKatalystSpdPlugin(PluginContext& /*context*/) {
  const Schema percent = Schema::MakeInt32().WithRange({.min = 0, .max = 100}, kSpdBaseline);
  const Schema indicator = Schema::MakeStruct({{"name", Schema::MakeString()}, {"baselinePercent", percent}});
  const Schema spec = Schema::MakeStruct({{"targetRef", MakeWorkloadRefSchema()},
                                          {"baselinePercent", percent},
                                          {"extendedIndicator", Schema::MakeList(indicator)}});
  return {.name = "katalyst-spd",
          .summary = "Validates ServiceProfileDescriptors",
          .rules = {&kSpdField, &kSpdBaseline},
          .hooks = {MakeSpecValidationHook(MakeFailOpenWebhook(), GetSpdResource(),
                                           MakeSpecValidator(spec, kSpdField))}};
}

}  // namespace usher::katalyst
