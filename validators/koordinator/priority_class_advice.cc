#include "cache/kinds/profiles.h"
#include "model/kubernetes/resources.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kInUse{"priority-class.in-use", Severity::kWarn,
                      "A PriorityClass is deleted while a ClusterColocationProfile references it"};

void WarnIfReferenced(std::string_view name, const ProfileSet& profiles, Findings& findings) {
  std::vector<std::string_view> profile_names;
  for (const auto& profile : profiles.GetProfiles()) {
    const std::string_view patched = profile->patch.GetRoot()["spec"]["priorityClassName"].AsString();
    if (profile->priority_class == name || patched == name) profile_names.push_back(profile->id.GetName());
  }
  if (profile_names.empty()) return;
  findings.Warn(kInUse, FieldPath("metadata.name"), name,
                "new pods will be rejected if a profile sets this PriorityClass; recreate it, or edit "
                "ClusterColocationProfile " +
                    JoinStrings(profile_names, ", "));
}

}  // namespace

Plugin MakePriorityClassAdvicePlugin(PluginContext& context) {
  const auto validate = [&profiles = context.Require<ProfileStore>()](ReviewContext& review, Value object) {
    WarnIfReferenced(object["metadata"]["name"].AsString(), *profiles.GetSnapshot(), review);
  };
  return {.name = "priority-class-advice",
          .summary = "Warns when a PriorityClass that a profile references is deleted",
          .rules = {&kInUse},
          .hooks = {{.phase = Phase::kValidate,
                     .webhook = {.name = "priorityclasses"},
                     .rule = ResourceRule::FromResource(GetPriorityClassResource(), kDelete),
                     .validate = validate}}};
}

}  // namespace usher::koordinator
