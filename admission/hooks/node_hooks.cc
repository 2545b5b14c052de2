#include "admission/hooks/node_hooks.h"

#include "model/kubernetes/resources.h"

namespace usher {

Hook MakeNodeValidationHook(Hook::Validator validate) {
  return {.phase = Phase::kValidate,
          .webhook = {.name = "nodes"},
          .rule = ResourceRule::FromResource(GetNodeResource(), kCreate | kUpdate),
          .validate =
              [validate = std::move(validate)](ReviewContext& review, Value node) {
                const bool only_warns =
                    review.GetRequest().operation == kCreate || IsFromKubelet(review.GetRequest());
                review.RunWithMaxSeverity(only_warns ? Severity::kWarn : Severity::kDeny,
                                          [&] { validate(review, node); });
              },
          .only_warns_on_create = true};
}

Hook MakeNodeStatusMutationHook(Hook::Mutator mutate) {
  return {.phase = Phase::kMutate,
          .webhook = {.name = "node-status"},
          .rule = ResourceRule::FromResource(GetNodeResource(), kUpdate, "status"),
          .mutate = [mutate = std::move(mutate)](ReviewContext& review, MutableValue node) {
            review.RunWithMaxSeverity(Severity::kWarn, [&] { mutate(review, node); });
          }};
}

}  // namespace usher
