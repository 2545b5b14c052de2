#pragma once

#include "model/apimachinery/api_resource.h"

namespace usher {

// Return the built-in resource of `kind` in `group`, which is "" for the core group.
inline ApiResource MakeClusterBuiltIn(const char* group, const char* kind) {
  return {.group = group, .version = "v1", .plural = ApiResource::GuessPlural(kind), .kind = kind};
}
inline ApiResource MakeNamespacedBuiltIn(const char* group, const char* kind, const char* version = "v1") {
  return {.group = group,
          .version = version,
          .plural = ApiResource::GuessPlural(kind),
          .kind = kind,
          .namespaced = true};
}

inline ApiResource GetConfigMapResource() { return MakeNamespacedBuiltIn("", "ConfigMap"); }
inline ApiResource GetEventResource() { return MakeNamespacedBuiltIn("", "Event"); }
inline ApiResource GetLimitRangeResource() { return MakeNamespacedBuiltIn("", "LimitRange"); }
inline ApiResource GetNamespaceResource() { return MakeClusterBuiltIn("", "Namespace"); }
inline ApiResource GetNodeResource() { return MakeClusterBuiltIn("", "Node"); }
inline ApiResource GetPodResource() { return MakeNamespacedBuiltIn("", "Pod"); }
inline ApiResource GetReplicationControllerResource() {
  return MakeNamespacedBuiltIn("", "ReplicationController");
}
inline ApiResource GetResourceQuotaResource() { return MakeNamespacedBuiltIn("", "ResourceQuota"); }
inline ApiResource GetSecretResource() { return MakeNamespacedBuiltIn("", "Secret"); }
inline ApiResource GetServiceResource() { return MakeNamespacedBuiltIn("", "Service"); }
inline ApiResource GetDaemonSetResource() { return MakeNamespacedBuiltIn("apps", "DaemonSet"); }
inline ApiResource GetDeploymentResource() { return MakeNamespacedBuiltIn("apps", "Deployment"); }
inline ApiResource GetReplicaSetResource() { return MakeNamespacedBuiltIn("apps", "ReplicaSet"); }
inline ApiResource GetStatefulSetResource() { return MakeNamespacedBuiltIn("apps", "StatefulSet"); }
inline ApiResource GetCronJobResource() { return MakeNamespacedBuiltIn("batch", "CronJob"); }
inline ApiResource GetJobResource() { return MakeNamespacedBuiltIn("batch", "Job"); }
inline ApiResource GetLeaseResource() { return MakeNamespacedBuiltIn("coordination.k8s.io", "Lease"); }
inline ApiResource GetRuntimeClassResource() { return MakeClusterBuiltIn("node.k8s.io", "RuntimeClass"); }
inline ApiResource GetPriorityClassResource() {
  return MakeClusterBuiltIn("scheduling.k8s.io", "PriorityClass");
}
inline ApiResource GetHorizontalPodAutoscalerResource() {
  return MakeNamespacedBuiltIn("autoscaling", "HorizontalPodAutoscaler", "v2");
}
inline ApiResource GetCrdResource() {
  return MakeClusterBuiltIn("apiextensions.k8s.io", "CustomResourceDefinition");
}
inline ApiResource GetMutatingWebhookConfigurationResource() {
  return MakeClusterBuiltIn("admissionregistration.k8s.io", "MutatingWebhookConfiguration");
}
inline ApiResource GetValidatingWebhookConfigurationResource() {
  return MakeClusterBuiltIn("admissionregistration.k8s.io", "ValidatingWebhookConfiguration");
}

}  // namespace usher
