#include <iostream>

#include "cli/review/review_report.h"
#include "json/json_patch.h"
#include "offline/secret_fields.h"

namespace usher {
namespace {

std::string_view GetVerdictName(const Evaluation& evaluation) {
  if (evaluation.verdict == Verdict::kFail) return "failed";
  if (evaluation.verdict == Verdict::kDeny) return "denied";
  return evaluation.IsReviewed() ? "admitted" : "skipped";
}

void AddFindings(const ManifestReview& review, MutableValue list) {
  for (const Finding& finding : review.evaluation.findings) {
    const MutableValue item = list.AppendItem(Literal::MakeObject());
    item.AddMember("rule", finding.rule->id);
    item.AddMember("severity", finding.severity == Severity::kDeny ? "deny" : "warn");
    item.AddMember("line", static_cast<int64_t>(review.manifest.source.lines.FindLine(finding.path)));
    item.AddMember("field", finding.path.ToString());
    item.AddMember("message", finding.ToString());
  }
}

void AddChanges(const SimulationResult& result, MutableValue list) {
  for (const Edit& edit : ListEdits(result.object.GetRoot())) {
    const MutableValue item = list.AppendItem(Literal::MakeObject());
    item.AddMember("path", edit.pointer);
    item.AddMember("op", edit.value.Exists() ? "set" : "remove");
    item.AddMember("plugin", edit.author.plugin);
    if (!edit.author.source.empty()) item.AddMember("source", edit.author.source);
  }
}

class DataReviewReport : public ReviewReport {
 public:
  explicit DataReviewReport(const OfflineOptions& options)
      : writer_(std::cout, options.output == "json"), is_audit_(options.settings.audit) {}

  void WriteReview(const ManifestReview& review) override {
    const Evaluation& evaluation = review.evaluation;
    const Value object = review.manifest.GetObject();
    Document document(Literal::MakeObject());
    const MutableValue result = document.GetMutableRoot();
    result.AddMember("file", review.manifest.file);
    result.AddMember("line", static_cast<int64_t>(review.manifest.source.lines.line));
    result.AddMember("kind", object["kind"]);
    result.AddMember("name", object["metadata"]["name"]);
    result.AddMember("verdict", GetVerdictName(evaluation));
    if (evaluation.verdict == Verdict::kFail) result.AddMember("failure", evaluation.failure_message);
    AddFindings(review, result.AddMember("findings", Literal::MakeArray()));
    if (!review.caveats.empty()) AddStringArray(result, "notes", review.caveats);
    if (!review.explanation.empty()) AddStringArray(result, "explanation", review.explanation);
    if (evaluation.verdict == Verdict::kAllow && !HasSecretKind(object)) {
      AddChanges(evaluation.GetEffectiveResult(), result.AddMember("changes", Literal::MakeArray()));
      RedactSecretFields(result.AddMember("object", GetAdmittedObject(evaluation.object_result)));
      if (evaluation.pod_result)
        RedactSecretFields(result.AddMember("pod", GetAdmittedObject(*evaluation.pod_result)));
    }
    writer_.WriteItem(result);
  }

  void WriteSummary(const ReviewSummary& summary, const std::vector<std::string>& errors) override {
    Document trailer(Literal::MakeObject());
    AddStringArray(trailer.GetMutableRoot(), "errors", errors);
    const MutableValue fields = trailer.GetMutableRoot().AddMember("summary", Literal::MakeObject());
    fields.AddMember("mode", is_audit_ ? "audit" : "enforce");
    const std::pair<const char*, size_t> counts[] = {
        {"objects", summary.object_count},  {"admitted", summary.admitted_count},
        {"changed", summary.changed_count}, {"denied", summary.denied_count},
        {"skipped", summary.skipped_count}, {"failed", summary.failed_count},
        {"warnings", summary.warning_count}};
    for (const auto& [name, count] : counts) fields.AddMember(name, static_cast<int64_t>(count));
    writer_.WriteTrailer(trailer.GetRoot());
  }

 private:
  Value GetAdmittedObject(const SimulationResult& result) const {
    return (is_audit_ ? result.defaulted_object : result.object).GetRoot();
  }

  DataWriter writer_;
  const bool is_audit_;
};

}  // namespace

std::unique_ptr<ReviewReport> MakeDataReport(const OfflineOptions& options) {
  return std::make_unique<DataReviewReport>(options);
}

}  // namespace usher
