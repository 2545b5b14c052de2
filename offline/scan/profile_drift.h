#pragma once

#include "admission/simulator/admission_simulator.h"
#include "cache/kinds/profiles.h"
#include "offline/scan/scan_report.h"

namespace usher {

// Compares the profiles recorded in a pod's annotation with those that would apply to the pod now.
class ProfileDriftDetector {
 public:
  ProfileDriftDetector(const koordinator::ProfileStore& profiles, const ScanReport& report)
      : profiles_(profiles), report_(report) {}

  // Must be called for each profile in the cluster, because recreating a profile resets its generation.
  void RecordCreationTime(Value profile);
  // Returns a result for each edited, deleted or unapplied profile of a running pod that belongs to `owner`.
  // `simulation` is the simulated creation of that pod.
  std::vector<ScanResult> DetectDrift(const SimulationResult& simulation, const Owner& owner) const;

 private:
  bool IsEntryCurrent(Value entry, Value pod) const;
  bool SelectsProfileWrittenLabel(std::string_view profile_name, Value annotation) const;

  const koordinator::ProfileStore& profiles_;
  const ScanReport& report_;
  std::map<std::string, std::string, std::less<>> creation_times_;
};

}  // namespace usher
