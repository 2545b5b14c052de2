#pragma once

#include <array>
#include <functional>
#include <vector>

#include "admission/plugin.h"
#include "model/kubernetes/workload.h"

namespace usher::workloads {

using WorkloadValidator = std::function<void(ReviewContext&, const WorkloadKind&, Value workload)>;

// Returns one fail-open hook per workload kind, for the namespaces whose pods `settings` selects. The hooks
// call `validate` and lower its findings to warnings. They skip a workload that has a controller or is
// terminating, and an update that changes neither labels nor pod template: no user would see a new warning.
std::vector<Hook> MakeWorkloadWarningHooks(const Settings& settings, const WorkloadValidator& validate);

struct WorkloadLabels {
  std::string_view path;
  Value labels;
};
// Returns the label maps of `workload` that pods do not inherit: a CronJob's job template's, and its own.
std::array<WorkloadLabels, 2> GetWorkloadLabels(Value workload);

}  // namespace usher::workloads
