#pragma once

#include <string>
#include <vector>

#include "admission/pipeline.h"

namespace usher {

struct RuleEntry {
  const Rule* rule;
  std::vector<const Plugin*> plugins;  // The plugins that report the rule, enabled or not.
  RuleMode mode;                       // kOff if none of `plugins` is enabled.
};

// Returns the rules of all plugins of `pipeline`, sorted by id.
std::vector<RuleEntry> IndexRules(const Pipeline& pipeline);

// Returns the requests that `plugin` is called for, such as "pods (CREATE, UPDATE), pods/resize (UPDATE)".
std::string DescribeResourceRules(const Plugin& plugin);

}  // namespace usher
