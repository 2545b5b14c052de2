#include "admission/hooks/spec_hooks.h"

namespace usher {

Webhook MakeSpecWebhook(std::string name) {
  return {.name = std::move(name),
          .fails_closed = true,
          .conditions = {{"changes-spec",
                          "request.operation != 'UPDATE' || (!has(object.metadata.deletionTimestamp) && "
                          "(has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec : "
                          "has(oldObject.spec)))"}}};
}

Webhook MakeFailOpenSpecWebhook(std::string name) {
  Webhook webhook = MakeSpecWebhook(std::move(name));
  webhook.fails_closed = false;
  return webhook;
}

Hook MakeSpecValidationHook(Webhook webhook, const ApiResource& resource, Hook::Validator validate) {
  return {.phase = Phase::kValidate,
          .webhook = std::move(webhook),
          .rule = ResourceRule::FromResource(resource, kCreate | kUpdate),
          .validate = [validate = std::move(validate)](ReviewContext& review, Value object) {
            const Value old = review.GetRequest().old_object;
            if (old && (IsBeingDeleted(object) || object["spec"] == old["spec"])) return;
            validate(review, object);
          }};
}

}  // namespace usher
