#pragma once

#include <string>
#include <vector>

namespace usher {

// An RBAC rule that a controller requires in addition to list and watch on its stores.
struct PolicyRule {
  std::string group;
  std::string resource;  // May include a subresource: "pods/resize".
  std::vector<std::string> verbs;
  bool in_own_namespace = false;            // If false, cluster-wide.
  std::vector<std::string> resource_names;  // If empty, all names.
};

}  // namespace usher
