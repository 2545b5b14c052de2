#pragma once

#include <string>

#include "tests/support/json.h"

namespace usher::test {

// Returns the object `name` of `kind` in Katalyst's configuration group.
inline json MakeKatalystConfig(const std::string& kind, const std::string& name, const json& spec) {
  return {{"apiVersion", "config.katalyst.kubewharf.io/v1alpha1"},
          {"kind", kind},
          {"metadata", {{"name", name}, {"namespace", "default"}}},
          {"spec", spec}};
}

// Returns a KatalystCustomConfig for `resource` that allows the selector key `rack` at priority 0.
inline json MakeKatalystCustomConfig(const std::string& resource) {
  json spec = ParseYamlAsJson(R"(
    targetType: {group: config.katalyst.kubewharf.io, version: v1alpha1}
    nodeLabelSelectorAllowedKeyList: [{priority: 0, keyList: [rack]}])");
  spec["targetType"]["resource"] = resource;
  return MakeKatalystConfig("KatalystCustomConfig", resource, spec);
}

}  // namespace usher::test
