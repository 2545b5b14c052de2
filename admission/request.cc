#include "admission/request.h"

#include <algorithm>

namespace usher {

Result<Request> Request::FromReview(MutableValue review) {
  if (review["apiVersion"].AsString() != "admission.k8s.io/v1" ||
      review["kind"].AsString() != "AdmissionReview") {
    return Error{"the body must be an AdmissionReview of admission.k8s.io/v1"};
  }
  const MutableValue fields = review["request"];
  const Value resource = fields["resource"];
  Request request{.uid = fields["uid"].AsString(),
                  .group = resource["group"].AsString(),
                  .version = resource["version"].AsString(),
                  .resource = resource["resource"].AsString(),
                  .subresource = fields["subResource"].AsString(),
                  .namespace_name = fields["namespace"].AsString(),
                  .name = fields["name"].AsString(),
                  .dry_run = fields["dryRun"].AsBool().value_or(false),
                  .user = fields["userInfo"],
                  .object = fields["object"],
                  .old_object = fields["oldObject"]};
  if (request.uid.empty()) return Error{"request.uid is missing"};
  if (request.resource.empty()) return Error{"request.resource.resource is missing"};
  const auto* operation =
      std::ranges::find(kOperationNames, fields["operation"].AsString(), &OperationName::name);
  if (operation == std::end(kOperationNames))
    return Error{"request.operation must be CREATE, UPDATE, DELETE or CONNECT"};
  request.operation = operation->operation;
  if ((request.operation & (kCreate | kUpdate)) != 0 && !request.object.IsObject()) {
    return Error{"request.object must be an object for CREATE and UPDATE"};
  }
  if (request.operation == kUpdate && !request.old_object.IsObject()) {
    return Error{"request.oldObject must be an object for UPDATE"};
  }
  return request;
}

bool IsFromKubelet(const Request& request) {
  return std::ranges::any_of(request.user["groups"].GetItems(),
                             [](Value group) { return group.AsString() == kKubeletGroup; });
}

}  // namespace usher
