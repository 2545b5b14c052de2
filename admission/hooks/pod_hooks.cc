#include "admission/hooks/pod_hooks.h"

#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"

namespace usher {

Webhook MakePodWebhook(const Settings& settings) {
  return {.name = std::string(kPodWebhookName),
          .skips_control_plane = true,
          .excluded_namespaces = {"kube-system", settings.own_namespace}};
}

bool IsMirrorPodWrite(const Request& request) {
  return HasMirrorAnnotation(request.object) && IsFromKubelet(request);
}

Hook MakePodMutationHook(const Settings& settings, Hook::Mutator mutate) {
  return {.phase = Phase::kMutate,
          .webhook = MakePodWebhook(settings),
          .rule = ResourceRule::FromResource(GetPodResource(), kCreate),
          .mutate = [mutate = std::move(mutate)](ReviewContext& review, MutableValue pod) {
            if (!IsMirrorPodWrite(review.GetRequest())) mutate(review, pod);
          }};
}

Hook MakePodValidationHook(const Settings& settings, Operations operations, Hook::Validator validate) {
  return MakeStrictPodValidationHook(
      settings, operations, [validate = std::move(validate)](ReviewContext& review, Value pod) {
        review.RunWithMaxSeverity(IsMirrorPodWrite(review.GetRequest()) ? Severity::kWarn : Severity::kDeny,
                                  [&] { validate(review, pod); });
      });
}

Hook MakeStrictPodValidationHook(const Settings& settings, Operations operations, Hook::Validator validate) {
  return {.phase = Phase::kValidate,
          .webhook = MakePodWebhook(settings),
          .rule = ResourceRule::FromResource(GetPodResource(), operations),
          .validate = std::move(validate)};
}

}  // namespace usher
