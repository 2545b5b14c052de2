#include "admission/review_result.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "base/base64.h"
#include "json/json_writer.h"

namespace usher {
namespace {

// For each severity. The API server returns at most 4,096 characters of warnings.
constexpr size_t kMaxListedFindingCount = 100;
constexpr size_t kMaxAuditTextLength = 1000;

struct Message {
  std::string text;
  std::string_view field;
};

std::vector<Message> FormatFindings(const std::vector<Finding>& findings, Severity severity) {
  std::vector<Message> messages;
  size_t count = 0;
  for (const Finding& finding : findings) {
    if (finding.severity == severity && ++count <= kMaxListedFindingCount)
      messages.push_back({finding.ToString(), finding.path.ToString()});
  }
  if (count > kMaxListedFindingCount) {
    const std::string_view bound = count >= Findings::kMaxCountPerRule ? "at least " : "";
    messages.push_back({.text = fmt::format("and {}{} more", bound, count - kMaxListedFindingCount)});
  }
  return messages;
}

// The reason is not Invalid, for which kubectl omits the message that contains the webhook's name.
void AppendDenial(std::string& out, const std::vector<Message>& denials) {
  std::string message;
  std::string causes;
  for (const Message& denial : denials) {
    message.append(message.empty() ? "" : "; ").append(denial.text);
    causes += fmt::format(R"({}{{"reason":"FieldValueInvalid","field":{},"message":{}}})",
                          causes.empty() ? "" : ",", QuoteString(denial.field), QuoteString(denial.text));
  }
  out += fmt::format(R"(,"status":{{"status":"Failure","code":400,"reason":"BadRequest","message":{},)"
                     R"("details":{{"causes":[{}]}}}})",
                     QuoteString(message), causes);
}

void AppendWarnings(std::string& out, const std::vector<Message>& warnings) {
  if (warnings.empty()) return;
  out += R"(,"warnings":[)";
  for (const Message& warning : warnings) {
    AppendQuoted(out, warning.text);
    out += ',';
  }
  out.back() = ']';
}

// Returns the distinct second-level fields of the JSON `pointers`, such as "metadata.labels, spec.priority".
std::string SummarizePointers(const std::vector<std::string>& pointers) {
  std::set<std::string> fields;
  for (const std::string& pointer : pointers) {
    fields.insert(JoinStrings(SplitString(pointer, '/') | std::views::drop(1) | std::views::take(2), "."));
  }
  return TruncateText(EscapeControlCharacters(JoinStrings(fields, ", ")), kMaxAuditTextLength);
}

void AppendAudit(std::string& out, const AuditResult& audit, std::vector<Message>& warnings) {
  for (const Message& denial : FormatFindings(audit.denials, Severity::kDeny)) {
    warnings.push_back({.text = denial.text + " (audit mode: usher would deny this)"});
  }
  std::vector<std::string> annotations;
  if (!audit.denials.empty())
    annotations.push_back(R"("would-deny":)" + QuoteString(audit.FormatDenyingRules()));
  if (!audit.changed_paths.empty()) {
    annotations.push_back(R"("would-change":)" + QuoteString(audit.FormatChangedFields()));
    warnings.push_back({.text = "audit mode: usher would change " + SummarizePointers(audit.changed_paths)});
  }
  out.append(R"(,"auditAnnotations":{)").append(JoinStrings(annotations, ",")) += '}';
}

}  // namespace

std::string AuditResult::FormatDenyingRules() const {
  std::set<std::string_view> ids;
  for (const Finding& denial : denials) ids.insert(denial.rule->id);
  return TruncateText(JoinStrings(ids, ", "), kMaxAuditTextLength);
}

std::string AuditResult::FormatChangedFields() const {
  return TruncateText(EscapeControlCharacters(JoinStrings(changed_paths, ", ")), kMaxAuditTextLength);
}

const ConflictDomain* ReviewResult::FindRequiredDomain() const {
  const auto get_domain = [](const ReadRequest& request) { return request.options.conflict_domain; };
  return read_requests.empty() || !std::ranges::all_of(read_requests, get_domain)
             ? nullptr
             : get_domain(read_requests.front());
}

std::string WriteResponse(const Request& request, const ReviewResult& result) {
  std::string out;
  out.reserve(256 + (result.patch.size() / 3 * 4));
  out += R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":)";
  AppendQuoted(out, request.uid);
  out += result.verdict == Verdict::kAllow ? R"(,"allowed":true)" : R"(,"allowed":false)";
  if (result.verdict == Verdict::kDeny) AppendDenial(out, FormatFindings(result.findings, Severity::kDeny));
  if (!result.patch.empty()) {
    out += R"(,"patchType":"JSONPatch","patch":")";
    AppendBase64(out, result.patch);
    out += '"';
  }
  std::vector<Message> warnings = FormatFindings(result.findings, Severity::kWarn);
  if (!result.audit.empty()) AppendAudit(out, result.audit, warnings);
  AppendWarnings(out, warnings);
  out += "}}";
  return out;
}

}  // namespace usher
