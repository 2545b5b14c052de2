#pragma once

#include "offline/offline_evaluator.h"
#include "offline/scan/scan_report.h"

namespace usher {

// Returns one result for each finding of `evaluation`, or one kFailed result if the review failed.
std::vector<ScanResult> ConvertFindingsToResults(const Evaluation& evaluation);

// Evaluates objects as if the manifests of `usher scan --with` had been applied to the cluster.
class ChangePreview {
 public:
  // Reads the manifests at `paths` and adds their own findings to `report`. Throws if a manifest is invalid.
  ChangePreview(const Settings& settings, std::span<const PluginContext::Factory> factories,
                ApiClient& client, std::span<const std::string> paths, ScanReport& report);

  // Returns how the evaluation of `object`, a pod or a workload that `user` creates, would differ from
  // `current`.
  std::vector<ScanResult> CompareEvaluation(const ApiResource& resource, Value object, Value user,
                                            const Evaluation& current);

 private:
  OfflineEvaluator evaluator_;
  std::set<std::string> profile_names_;
};

}  // namespace usher
