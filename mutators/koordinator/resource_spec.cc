#include "admission/hooks/pod_hooks.h"
#include "json/embedded_json.h"
#include "model/apimachinery/decode.h"
#include "model/koordinator/classes.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"
#include "mutators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr std::string_view kPreferred = "preferredCPUBindPolicy";
constexpr std::string_view kRequired = "requiredCPUBindPolicy";
constexpr std::string_view kExclusive = "preferredCPUExclusivePolicy";

// Sets `name` in `spec`. Go matches names case-insensitively and keeps the last, so other cases are removed.
void SetPolicyField(MutableValue spec, std::string_view name, std::string_view value) {
  std::vector<MutableValue> others;
  for (const MutableValue member : spec.GetMembers()) {
    if (!EqualsIgnoringCase(member.GetKey(), name)) others.push_back(member);
  }
  spec.ReplaceChildren(others);
  spec.AddMember(name, value);
}

void DefaultCpuPolicies(ReviewContext& review, MutableValue pod) {
  if (!IsPinned(pod)) return;
  static const Schema kSchema = Schema::MakeStruct({{kPreferred, Schema::MakeString()},
                                                    {kRequired, Schema::MakeString()},
                                                    {kExclusive, Schema::MakeString()}});
  const Value annotation = GetAnnotations(pod)[kResourceSpecAnnotation];
  const std::string_view json = annotation.Exists() ? annotation.AsString() : "{}";
  const DecodeResult decoded = DecodeJson(json, kSchema);
  const KoordinatorSettings& settings = review.GetSettings().koordinator;
  const auto is_unset = [&](std::string_view name) { return decoded.GetValue()[name].AsString().empty(); };
  const bool adds_bind = is_unset(kPreferred) && is_unset(kRequired);
  const bool adds_exclusive = is_unset(kExclusive) && !settings.cpu_exclusive_policy.empty();
  if (decoded.is_malformed || (!adds_bind && !adds_exclusive)) return;

  Document spec = ValueOrThrow(ParseEmbeddedJson(decoded.GetValue() ? json : "{}"));
  if (adds_bind) SetPolicyField(spec.GetMutableRoot(), kPreferred, settings.cpu_bind_policy);
  if (adds_exclusive) SetPolicyField(spec.GetMutableRoot(), kExclusive, settings.cpu_exclusive_policy);
  SetAnnotation(pod, kResourceSpecAnnotation, SerializeEmbeddedJson(spec.GetRoot(), json));
}

}  // namespace

Plugin MakeResourceSpecPlugin(PluginContext& context) {
  return {.name = "resource-spec",
          .summary = "Defaults the CPU bind policy of LSE and LSR pods with prod priority",
          .mutation_scope = handover::MutationScope::kKoordinatorPods,
          .hooks = {MakePodMutationHook(context.GetSettings(), DefaultCpuPolicies)}};
}

}  // namespace usher::koordinator
