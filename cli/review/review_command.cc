#include <algorithm>

#include "cache/manifest_loader.h"
#include "cli/command.h"
#include "cli/logging.h"
#include "cli/plugins.h"
#include "cli/review/review_report.h"
#include "model/kubernetes/resources.h"
#include "offline/explain.h"

namespace usher {
namespace {

struct ReviewOptions : OfflineOptions {
  std::vector<std::string> state_paths;
  bool explain = false;
  std::string username = "usher-review";
  std::vector<std::string> groups = {"system:authenticated"};
};

// Holds the state of one `usher review` run.
class ReviewRunner {
 public:
  explicit ReviewRunner(const ReviewOptions& options)
      : options_(options),
        client_(options.kubeconfig.empty() && options.context.empty() ? nullptr : options.CreateClient()),
        evaluator_(options.settings, GetPluginFactories(), client_.get()) {
    user_.GetMutableRoot().AddMember("username", options.username);
    AddStringArray(user_.GetMutableRoot(), "groups", options.groups);
    ForEachManifest(options.state_paths, [this](MutableValue object) {
      evaluator_.ResolveResource(object, options_.in_namespace);
      evaluator_.AddObject(object);
    });
  }

  ExitStatus ReviewInput(ManifestInput input) {
    for (Manifest& manifest : input.manifests) AddManifest(manifest);
    evaluator_.PublishStores();
    StoreAdmittedPods();
    // This may throw, so it must precede any output.
    for (const auto& [key, resource] : resources_) evaluator_.PrefetchDependencies(resource);

    const std::unique_ptr<ReviewReport> report =
        options_.output == "text" ? MakeTextReport(options_, options_.explain) : MakeDataReport(options_);
    ReviewSummary summary;
    for (const Entry& entry : entries_) {
      const ManifestReview review = ReviewEntry(entry);
      summary.AddReview(review);
      report->WriteReview(review);
    }
    PrintErrors(input.errors);
    report->WriteSummary(summary, input.errors);
    if (!input.errors.empty() || summary.failed_count != 0) return kError;
    if (options_.strict) return summary.denied_count + summary.warning_count != 0 ? kDenied : kSuccess;
    return summary.denied_count != 0 && !options_.settings.audit ? kDenied : kSuccess;
  }

 private:
  struct Entry {
    const Manifest& manifest;
    const ApiResource& resource;
    std::string error;  // Set if the object could not be added to the cluster state.
  };

  void AddManifest(Manifest& manifest) {
    const MutableValue object = manifest.source.document.GetMutableRoot();
    const ApiResource resource = evaluator_.ResolveResource(object, options_.in_namespace);
    const std::string key = resource.GetApiVersion() + "/" + resource.kind;
    entries_.push_back({manifest, resources_.try_emplace(key, resource).first->second});
    try {
      const std::optional<ApiResource> similar = evaluator_.FindSimilarKind(object);
      if (similar && similar->kind != resource.kind && EqualsIgnoringCase(similar->kind, resource.kind))
        throw std::invalid_argument("kind " + resource.kind + " must be spelled " + similar->kind);
      // An object that has only generateName cannot be referenced.
      if (!object["metadata"]["name"].AsString().empty()) evaluator_.AddObject(object);
    } catch (const std::exception& error) {
      entries_.back().error = error.what();
    }
  }

  // Replaces the input's pods with their admitted versions, because a PodScale's review depends on its pod's
  // defaults and mutations regardless of input order.
  void StoreAdmittedPods() {
    const ApiResource pods = GetPodResource();
    const auto reads_pods = [&](const auto& item) { return evaluator_.DependsOnResource(item.second, pods); };
    if (std::ranges::none_of(resources_, reads_pods)) return;
    for (const auto& [manifest, resource, error] : entries_) {
      const Value object = manifest.GetObject();
      if (!pods.MatchesObject(object) || !error.empty() || object["metadata"]["name"].AsString().empty())
        continue;
      Evaluation evaluation = evaluator_.EvaluateObject(pods, object, user_.GetRoot());
      if (evaluation.verdict == Verdict::kAllow)
        evaluator_.AddObject(evaluation.object_result.object.GetMutableRoot());
    }
    evaluator_.PublishStores();
  }

  ManifestReview ReviewEntry(const Entry& entry) {
    const auto& [manifest, resource, error] = entry;
    ManifestReview review{manifest,
                          evaluator_.EvaluateObject(resource, manifest.GetObject(), user_.GetRoot())};
    if (!error.empty() && review.evaluation.verdict == Verdict::kAllow) {
      review.evaluation.verdict = Verdict::kFail;
      review.evaluation.failure_message = error;
    }
    review.caveats = ListCaveats(evaluator_, review.evaluation);
    if (options_.explain) review.explanation = ExplainEvaluation(evaluator_, review.evaluation);
    return review;
  }

  const ReviewOptions& options_;
  const std::unique_ptr<ApiClient> client_;
  OfflineEvaluator evaluator_;
  Document user_{Literal::MakeObject()};
  std::map<std::string, ApiResource> resources_;  // Keyed by apiVersion and kind.
  std::vector<Entry> entries_;
};

}  // namespace

void ReviewSummary::AddReview(const ManifestReview& review) {
  const Evaluation& evaluation = review.evaluation;
  ++object_count;
  warning_count += std::ranges::count(evaluation.findings, Severity::kWarn, &Finding::severity);
  if (evaluation.verdict != Verdict::kAllow) {
    ++(evaluation.verdict == Verdict::kDeny ? denied_count : failed_count);
  } else {
    ++(evaluation.IsReviewed() ? admitted_count : skipped_count);
    if (review.IsChanged()) ++changed_count;
  }
}

Command MakeReviewCommand() {
  const auto options = std::make_shared<ReviewOptions>();
  options->in_namespace = "default";
  std::vector<Flag> flags = {
      MakeListFlag("--state", "PATH", "Files or directories of existing objects, which are not reviewed",
                   options->state_paths),
      MakeStringFlag("--kubeconfig", "FILE", "Cluster to read; none is read without this flag or --context",
                     options->kubeconfig),
      MakeInNamespaceFlag("Namespace for objects that do not specify one", *options),
      MakeSwitchFlag("--explain",
                     "Show why each profile did or did not apply, and which plugin set each field",
                     options->explain),
      MakeStringFlag("--as", "USER", "User who creates the objects", options->username),
      MakeListFlag("--as-group", "LIST", "Groups of the --as user", options->groups),
  };
  return {.name = "review",
          .summary = "Show what usher would do to manifests, without applying them",
          .examples =
              "usher review --state examples/cluster --explain examples/pods\n"
              "helm template app ./chart | usher review --context staging -n app --strict -",
          .arguments = {"PATH", "YAML or JSON files, directories, or - for standard input", true},
          .flags = MakeOfflineFlags(std::move(flags), *options),
          .run = [options](const std::vector<std::string>& paths) {
            ConfigureLogging("text", "warn");
            return ReviewRunner(*options).ReviewInput(ReadManifestInput(paths));
          }};
}

}  // namespace usher
