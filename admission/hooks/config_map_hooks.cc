#include "admission/hooks/config_map_hooks.h"

#include "json/json_writer.h"
#include "model/kubernetes/resources.h"

namespace usher {

Hook MakeConfigMapHook(const std::string& namespace_name, const std::string& name, Hook::Validator validate) {
  const Webhook webhook{
      .name = name,
      .fails_closed = true,
      .included_namespaces = {namespace_name},
      .conditions = {{"has-name", "object.metadata.name == " + QuoteString(name)},
                     {"changes-data",
                      "request.operation != 'UPDATE' || (has(object.data) ? !has(oldObject.data) || "
                      "object.data != oldObject.data : has(oldObject.data))"}}};
  return {.phase = Phase::kValidate,
          .webhook = webhook,
          .rule = ResourceRule::FromResource(GetConfigMapResource(), kCreate | kUpdate),
          .validate = [namespace_name, name, validate = std::move(validate)](ReviewContext& review,
                                                                             Value config_map) {
            if (review.GetRequest().namespace_name == namespace_name &&
                config_map["metadata"]["name"].AsString() == name) {
              validate(review, config_map);
            }
          }};
}

}  // namespace usher
