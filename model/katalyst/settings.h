#pragma once

#include <string>
#include <vector>

#include "model/katalyst/resources.h"

namespace usher::katalyst {

// The settings of Katalyst's plugins. cli/flags/settings_flags.cc documents each field.
struct KatalystSettings {
  std::vector<std::string> config_groups = {std::string(kConfigGroup)};
  std::vector<std::string> workload_kinds = {"Deployment.v1.apps", "ReplicaSet.v1.apps",
                                             "StatefulSet.v1.apps", "DaemonSet.v1.apps"};
  std::vector<std::string> schedulers = {"katalyst-scheduler"};
};

}  // namespace usher::katalyst
