#pragma once

#include <set>
#include <string>

#include "admission/plugin.h"
#include "tests/support/json.h"

namespace usher::test {

// Returns the RBAC rules that `plugin` needs, each as {role: ClusterRole or Role, rule}. A Role is in
// `own_namespace`.
std::set<json> GetRbacGrants(const Plugin& plugin, const std::string& own_namespace);

// Returns the content of the chart's files/declarations.json: each plugin's webhooks and RBAC rules, and how
// they depend on flags. Throws if a dependency cannot be expressed in the chart.
std::string GenerateDeclarationsFile();

}  // namespace usher::test
