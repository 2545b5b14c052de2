#include <algorithm>
#include <iostream>
#include <utility>

#include <fmt/core.h>

#include "cli/review/review_report.h"
#include "offline/diff.h"

namespace usher {
namespace {

constexpr size_t kAuthorColumn = 60;

class TextReviewReport : public ReviewReport {
 public:
  TextReviewReport(const OfflineOptions& options, bool show_authors)
      : palette_(options.GetPalette()), is_audit_(options.settings.audit), show_authors_(show_authors) {}

  void WriteReview(const ManifestReview& review) override {
    const auto& [manifest, evaluation, caveats, explanation] = review;
    if (!evaluation.IsReviewed() && evaluation.verdict == Verdict::kAllow && caveats.empty()) return;
    const Value metadata = manifest.GetObject()["metadata"];
    const ObjectId id(metadata["namespace"].AsString(),
                      metadata[metadata["name"] ? "name" : "generateName"].AsString());
    const std::string title = fmt::format("{}: {} {}:", manifest.FormatLocation(),
                                          manifest.GetObject()["kind"].AsString(), id.GetKey());
    std::cout << palette_.Format(kBold, title) << ' ' << FormatVerdict(review) << '\n';
    const bool has_diff = evaluation.verdict != Verdict::kFail && review.IsChanged();
    if (has_diff) WriteDiff(evaluation.GetEffectiveResult());
    for (const std::string& line : explanation) std::cout << "  " << EscapeControlCharacters(line) << '\n';
    for (const Finding& finding : evaluation.findings) {
      const bool is_denial = finding.severity == Severity::kDeny;
      std::cout << EscapeControlCharacters(manifest.FormatLocation(finding.path)) << ": "
                << (is_denial ? palette_.Format(kRed, "error:") : palette_.Format(kYellow, "warning:")) << ' '
                << finding.ToString() << '\n';
    }
    for (const std::string& caveat : caveats)
      std::cout << EscapeControlCharacters(manifest.FormatLocation() + ": note: " + caveat) << '\n';
    if (has_diff || !evaluation.findings.empty() || !caveats.empty() || !explanation.empty())
      std::cout << '\n';
  }

  void WriteSummary(const ReviewSummary& summary, const std::vector<std::string>& errors) override {
    std::cout << fmt::format("{}: {} admitted ({} changed), {} denied, {} skipped; {}",
                             FormatCount(summary.object_count, "object"), summary.admitted_count,
                             summary.changed_count, summary.denied_count, summary.skipped_count,
                             FormatCount(summary.warning_count, "warning"));
    if (const size_t error_count = errors.size() + summary.failed_count; error_count != 0)
      std::cout << "; " << palette_.Format(kRed, FormatCount(error_count, "input error"));
    std::cout << (is_audit_ ? "\nAudit mode: changes and denials are only reported.\n" : "\n");
  }

 private:
  using enum Color;

  std::string FormatVerdict(const ManifestReview& review) const {
    const Evaluation& evaluation = review.evaluation;
    if (evaluation.verdict == Verdict::kFail)
      return palette_.Format(kRed, "could not be reviewed: " + evaluation.failure_message);
    if (!evaluation.IsReviewed()) return palette_.Format(kFaint, "not reviewed");
    const bool is_allowed = evaluation.object_result.review_result.verdict == Verdict::kAllow;
    const std::string prefix = evaluation.pod_result && is_allowed ? "pods " : "";
    if (evaluation.verdict == Verdict::kDeny) return palette_.Format(kRed, prefix + "denied");
    return palette_.Format(kGreen, prefix + (review.IsChanged() ? "admitted with changes" : "admitted"));
  }

  void WriteDiff(const SimulationResult& result) const {
    for (const DiffLine& line : ComputeDiff(result.defaulted_object.GetRoot(), result.object.GetRoot())) {
      const Color change_color = line.kind == DiffLine::Kind::kAdded ? kGreen : kRed;
      const Color color = line.kind == DiffLine::Kind::kContext ? kPlain : change_color;
      std::cout << "  " << palette_.Format(color, std::to_underlying(line.kind) + (" " + line.text));
      if (const auto& [plugin, source] = line.author; show_authors_ && !plugin.empty()) {
        std::cout << std::string(kAuthorColumn - std::min(line.text.size(), kAuthorColumn - 2), ' ')
                  << palette_.Format(kFaint,
                                     fmt::format("# {}{}{}", plugin, source.empty() ? "" : ": ", source));
      }
      std::cout << '\n';
    }
  }

  const Palette palette_;
  const bool is_audit_;
  const bool show_authors_;
};

}  // namespace

std::unique_ptr<ReviewReport> MakeTextReport(const OfflineOptions& options, bool show_authors) {
  return std::make_unique<TextReviewReport>(options, show_authors);
}

}  // namespace usher
