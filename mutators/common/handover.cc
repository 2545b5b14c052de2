#include "admission/hooks/pod_hooks.h"
#include "cache/kinds/upstream_webhook_store.h"
#include "model/koordinator/names.h"
#include "model/koordinator/translated_mark.h"
#include "mutators/common/plugins.h"

namespace usher::handover {
namespace {

// While usher yields, the plugin `profiles` does not remove usher's own annotations from a submitted pod. If
// they stayed, /mutate/late would act on the pod.
void RemoveInternalMetadata(ReviewContext& review, MutableValue pod) {
  if (!review.IsYielded(MutationScope::kKoordinatorPods)) return;
  RemoveAnnotation(pod, koordinator::kProfilesAnnotation);
  koordinator::UnmarkTranslated(pod);
}

}  // namespace

Plugin MakeHandoverPlugin(PluginContext& context) {
  // The pipeline yields only while an enabled plugin requires this store.
  context.Require<UpstreamWebhookStore>(context.GetSettings().handover);
  return {.name = "handover",
          .summary = "Yields mutations to Koordinator's and Katalyst's webhooks while those are registered",
          .hooks = {MakePodMutationHook(context.GetSettings(), RemoveInternalMetadata)}};
}

}  // namespace usher::handover
