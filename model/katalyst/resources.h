#pragma once

#include <string>

#include "model/apimachinery/api_resource.h"

namespace usher::katalyst {

inline constexpr std::string_view kConfigGroup = "config.katalyst.kubewharf.io";

// Return the custom resource `kind` of the group "`area`.katalyst.kubewharf.io".
ApiResource MakeNamespacedResource(std::string_view area, std::string kind, std::string version = "v1alpha1");
ApiResource MakeClusterResource(std::string_view area, std::string kind);

inline ApiResource GetCustomConfigResource() {
  return MakeNamespacedResource("config", "KatalystCustomConfig");
}
inline ApiResource GetVpaResource() {
  return MakeNamespacedResource("autoscaling", "KatalystVerticalPodAutoscaler");
}
inline ApiResource GetSpdResource() { return MakeNamespacedResource("workload", "ServiceProfileDescriptor"); }

// Parses `text` as Kind.version.group, or as Kind.version.group/plural if the plural is irregular. Throws
// std::invalid_argument for any other form.
ApiResource ParseWorkloadKind(std::string_view text);

}  // namespace usher::katalyst
