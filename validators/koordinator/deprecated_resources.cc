#include <fmt/core.h>

#include "admission/hooks/pod_hooks.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"
#include "validators/koordinator/plugins.h"

namespace usher::koordinator {
namespace {

constexpr Rule kDeprecated{"resource.deprecated", Severity::kWarn,
                           "A container uses a resource name that Koordinator has deprecated"};

void WarnOfDeprecatedNames(ReviewContext& review, Value pod) {
  ForEachContainer(pod, [&](Value container, ContainerIndex index) {
    const Value requests = container["resources"][kRequests];
    const Value limits = container["resources"][kLimits];
    for (const auto& [old_name, new_name] : kRenamedResources) {
      const std::string_view field_name = requests[old_name] ? kRequests : kLimits;
      if (field_name == kLimits && !limits[old_name]) continue;
      review.Warn(kDeprecated, index.GetPath(field_name, old_name), {},
                  fmt::format("is deprecated, and only koord-scheduler reads it; use {}", new_name));
    }
  });
}

}  // namespace

Plugin MakeDeprecatedResourcesPlugin(PluginContext& context) {
  return {.name = "deprecated-resources",
          .summary = "Warns when a new pod uses a deprecated Koordinator resource name",
          .rules = {&kDeprecated},
          .hooks = {MakePodValidationHook(context.GetSettings(), kCreate, WarnOfDeprecatedNames)}};
}

}  // namespace usher::koordinator
