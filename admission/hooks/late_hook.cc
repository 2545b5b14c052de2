#include "admission/hooks/late_hook.h"

#include "admission/hooks/pod_hooks.h"
#include "model/koordinator/translated_mark.h"
#include "model/kubernetes/pod.h"

namespace usher::koordinator {

Hook MakeLatePodMutationHook(const Settings& settings, Hook::Mutator mutate) {
  Hook hook =
      MakePodMutationHook(settings, [mutate = std::move(mutate)](ReviewContext& review, MutableValue pod) {
        if (GetTranslatedTier(pod)) mutate(review, pod);
      });
  hook.phase = Phase::kMutateLate;
  // The label selector avoids the call for untranslated pods. There is no matchCondition: evaluating one
  // costs the API server as much as the call, and it never reinvokes a webhook that it skipped, so the
  // changes of reinvoked plugins and policies would be missed.
  hook.webhook.required_label = kTranslatedKey;
  return hook;
}

}  // namespace usher::koordinator
