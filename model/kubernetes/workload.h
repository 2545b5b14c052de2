#pragma once

#include <span>
#include <string_view>

#include "json/document.h"
#include "json/field_path.h"
#include "model/apimachinery/api_resource.h"
#include "model/apimachinery/selector.h"

namespace usher {

// Returns the selector by which the controller of `workload` claims its pods; empty if it is invalid.
// `workload` is a WorkloadKind or a ReplicationController. A generated value is written as in MakePod.
Selector ReadPodSelector(Value workload);

// A built-in kind whose controller creates pods from a template.
struct WorkloadKind {
  static std::span<const WorkloadKind> ListKinds();
  // Returns the kind of `object`, or nullptr if `object` is not a workload.
  static const WorkloadKind* FindKind(Value object);

  Value GetTemplate(Value workload) const;
  // Returns the path in the workload of the pod field `pod_path`.
  FieldPath ToWorkloadPath(const FieldPath& pod_path) const;
  // Returns the first pod that the controller of `workload` would create, with `workload` as its owner.
  // Generated name suffixes are written as "xxxxx".
  Document MakePod(Value workload) const;

  ApiResource resource;
  std::string_view template_path;
  std::string_view controller_service_account;  // The service account in kube-system that creates the pods.
};

}  // namespace usher
