#pragma once

#include "cli/flags/offline_options.h"
#include "offline/manifest_input.h"
#include "offline/offline_evaluator.h"

namespace usher {

struct ManifestReview {
  bool IsChanged() const {
    const SimulationResult& result = evaluation.GetEffectiveResult();
    return result.defaulted_object.GetRoot() != result.object.GetRoot();
  }

  const Manifest& manifest;
  Evaluation evaluation;
  std::vector<std::string> caveats;
  std::vector<std::string> explanation;
};

struct ReviewSummary {
  void AddReview(const ManifestReview& review);

  size_t object_count = 0;
  size_t skipped_count = 0;  // Objects that no webhook matches.
  size_t admitted_count = 0;
  size_t changed_count = 0;  // A subset of the admitted objects.
  size_t denied_count = 0;
  size_t failed_count = 0;
  size_t warning_count = 0;
};

// Streams the output of `usher review` to standard output: one WriteReview per object, then one WriteSummary.
class ReviewReport {
 public:
  virtual ~ReviewReport() = default;

  virtual void WriteReview(const ManifestReview& review) = 0;
  virtual void WriteSummary(const ReviewSummary& summary, const std::vector<std::string>& errors) = 0;
};

// Returns a text report. If `show_authors` is true, each added line names the plugin that added it.
std::unique_ptr<ReviewReport> MakeTextReport(const OfflineOptions& options, bool show_authors);
// Returns a JSON or YAML report, as `options.output` selects.
std::unique_ptr<ReviewReport> MakeDataReport(const OfflineOptions& options);

}  // namespace usher
