#include <iostream>

#include <fmt/core.h>
#include <unistd.h>

#include "admission/hooks/node_hooks.h"
#include "cli/command.h"
#include "cli/logging.h"
#include "cli/plugins.h"
#include "cli/scan/report_writer.h"
#include "model/apimachinery/metadata.h"
#include "model/koordinator/resources.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"
#include "mutators/koordinator/plugins.h"
#include "offline/scan/change_preview.h"
#include "offline/scan/profile_drift.h"
#include "offline/scan/resource_lister.h"

namespace usher {
namespace {

constexpr size_t kProgressBarWidth = 30;

struct ScanOptions : OfflineOptions {
  std::vector<std::string> preview_paths;
  bool list_all_owners = false;
  std::string progress = "auto";
};

bool IsFinishedOrDeleted(Value object) {
  const std::string_view kind = object["kind"].AsString();
  const std::string_view phase = object["status"]["phase"].AsString();
  // A failed Job has no completionTime, so only its conditions show that it has finished.
  for (const Value condition : (kind == "Job" ? object["status"]["conditions"] : Value()).GetItems()) {
    const std::string_view type = condition["type"].AsString();
    if ((type == "Complete" || type == "Failed") && condition["status"].AsString() == "True") return true;
  }
  return IsBeingDeleted(object) || (kind == "Pod" && (phase == "Succeeded" || phase == "Failed"));
}

// A stored pod does not record its creator, but a kubelet makes its Node the controller of each mirror pod.
bool IsStoredMirrorPod(Value pod) {
  const Value owner = FindControllerReference(pod);
  return HasMirrorAnnotation(pod) && GetNodeResource().MatchesObject(owner) &&
         owner["name"] == pod["spec"]["nodeName"];
}

Document MakeKubeletUserInfo() {
  Document user(Literal::MakeObject());
  user.GetMutableRoot().EnsureArray("groups").AppendItem(kKubeletGroup);
  return user;
}

std::string FormatProgress(int64_t visited_count, std::optional<int64_t> remaining_count) {
  if (!remaining_count) return std::to_string(visited_count);
  const auto visited = static_cast<double>(visited_count);
  const double total = visited + static_cast<double>(*remaining_count);
  return fmt::format("{} {}/{:.0f}", FormatBar(visited, total, kProgressBarWidth), visited_count, total);
}

// Holds the state of one `usher scan` run.
class ScanRunner {
 public:
  ScanRunner(const ScanOptions& options, ApiClient& client)
      : options_(options),
        client_(client),
        show_progress_(options.progress == "always" ||
                       (options.progress == "auto" && isatty(STDERR_FILENO) != 0)),
        evaluator_(options.settings, GetPluginFactories(), &client, OfflineEvaluator::OwnerLookup::kList) {}

  ExitStatus ScanCluster() {
    evaluator_.PrefetchDependencies(GetPodResource());
    if (!options_.preview_paths.empty()) {
      preview_.emplace(options_.settings, GetPluginFactories(), client_, options_.preview_paths, report_);
    } else if (evaluator_.GetPipeline().IsEnabled(koordinator::kProfilesPluginName)) {
      drift_detector_.emplace(evaluator_.GetProfileStore(), report_);
      ForEachListedObject(client_, {koordinator::GetProfileResource()},
                          [this](Value profile) { drift_detector_->RecordCreationTime(profile); });
    }
    // Workloads are scanned first, so that each pod's root owner can be resolved.
    const std::string& namespace_name = options_.in_namespace;
    for (const WorkloadKind& kind : WorkloadKind::ListKinds())
      ScanObjects({kind.resource, namespace_name}, &ScanRunner::VisitWorkload);
    ScanObjects({GetPodResource(), namespace_name}, &ScanRunner::VisitPod);
    if (!preview_) {
      for (const ScanTarget& target :
           DiscoverNonWorkloadTargets(client_, evaluator_.GetPipeline(), namespace_name))
        ScanObjects(target, &ScanRunner::VisitOtherObject);
    }
    PrintErrors(report_.errors);
    WriteScanReport(report_, owners_, options_, options_.list_all_owners);
    if (!report_.errors.empty() || report_.HasTopic(ScanTopic::kFailed)) return kError;
    if (report_.HasTopic(ScanTopic::kDenied) || report_.HasTopic(ScanTopic::kNewlyDenied)) return kDenied;
    const bool has_warning = preview_ ? report_.HasTopic(ScanTopic::kWarned) : !report_.GetSections().empty();
    return options_.strict && has_warning ? kDenied : kSuccess;
  }

 private:
  void SetProgressLine(std::string_view text) const {
    if (show_progress_) std::cerr << "\r\x1B[K" << text << std::flush;
  }

  void ScanObjects(const ScanTarget& target, void (ScanRunner::*visit)(const ApiResource&, MutableValue)) {
    const ApiResource& resource = target.resource;
    const auto on_object = [&](MutableValue object) {
      ++report_.scanned_counts[resource.kind];
      (this->*visit)(resource, object);
    };
    const auto on_progress = [&](int64_t visited_count, std::optional<int64_t> remaining_count) {
      SetProgressLine(resource.plural + " " + FormatProgress(visited_count, remaining_count));
    };
    on_progress(0, std::nullopt);
    try {
      ForEachListedObject(client_, target, on_object, on_progress);
    } catch (const ApiError& error) {
      report_.errors.push_back("cannot scan " + resource.GetFullName() + ": " + error.what());
    }
    SetProgressLine("");
  }

  void VisitWorkload(const ApiResource& resource, MutableValue workload) {
    owners_.AddWorkload(workload);
    const Owner root = owners_.GetRootOwner(workload);
    // Skip an owned workload if its controller's template is reviewed, or if it is an old revision.
    const bool is_redundant =
        root != Owner::FromObject(workload) && (root.kind == "Deployment" || root.kind == "CronJob" ||
                                                workload["spec"]["replicas"].AsInteger() == 0);
    if (!is_redundant && !IsFinishedOrDeleted(workload)) ReportObject(resource, workload, root);
  }

  void VisitPod(const ApiResource& resource, MutableValue pod) {
    if (IsFinishedOrDeleted(pod)) return;
    const Owner root = owners_.GetRootOwner(pod);
    const std::string_view name = pod["metadata"]["name"].AsString();
    if (preview_ && owners_.IsWorkload(root)) return report_.AddOwnedPod(root, name);
    // Remove the fields that a replacement pod would not have at admission.
    pod.RemoveMember("status");
    if (IsStoredMirrorPod(pod))
      return ReportObject(resource, pod, root, name, MakeKubeletUserInfo().GetRoot());
    pod["spec"].RemoveMember("nodeName");
    ReportObject(resource, pod, root, name);
  }

  void VisitOtherObject(const ApiResource& resource, MutableValue object) {
    if (!IsFinishedOrDeleted(object)) ReportObject(resource, object, Owner::FromObject(object));
  }

  // Evaluates the creation of `object` by `user` and adds the results to the report. `pod_name` is empty
  // unless `object` is a pod.
  void ReportObject(const ApiResource& resource, Value object, const Owner& owner,
                    std::string_view pod_name = {}, Value user = {}) {
    const Evaluation evaluation = evaluator_.EvaluateObject(resource, object, user);
    std::vector<ScanResult> results = preview_
                                          ? preview_->CompareEvaluation(resource, object, user, evaluation)
                                          : ConvertFindingsToResults(evaluation);
    if (drift_detector_ && !pod_name.empty() && evaluation.object_result.is_reviewed)
      results.append_range(drift_detector_->DetectDrift(evaluation.object_result, owner));
    report_.AddResults(results, owner, pod_name);
  }

  const ScanOptions& options_;
  ApiClient& client_;
  const bool show_progress_;
  OfflineEvaluator evaluator_;
  ScanReport report_;
  OwnerIndex owners_;
  std::optional<ChangePreview> preview_;
  std::optional<ProfileDriftDetector> drift_detector_;
};

}  // namespace

Command MakeScanCommand() {
  const auto options = std::make_shared<ScanOptions>();
  std::vector<Flag> flags = {
      MakeStringFlag("--kubeconfig", "FILE", "Cluster to read; defaults to kubectl's", options->kubeconfig),
      MakeInNamespaceFlag("Scan only this namespace", *options),
      MakeListFlag("--with", "PATH", "Report the effect of applying the profiles in these files instead",
                   options->preview_paths),
      MakeSwitchFlag("--all", "List every owner in each section, not only the first 20",
                     options->list_all_owners),
      MakeChoiceFlag("--progress", {"auto", "always", "never"},
                     "Show a progress bar on standard error; auto: on a terminal", options->progress),
  };
  return {.name = "scan",
          .summary = "Report what usher would deny, warn about or change in a live cluster (read-only)",
          .examples = "usher scan\nusher scan --context staging --with new-profile.yaml",
          .flags = MakeOfflineFlags(std::move(flags), *options),
          .run = [options](const std::vector<std::string>&) {
            ConfigureLogging("text", "warn");
            return ScanRunner(*options, *options->CreateClient()).ScanCluster();
          }};
}

}  // namespace usher
