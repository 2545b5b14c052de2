#include "controllers/owner_event_recorder.h"

#include <algorithm>
#include <set>

#include <spdlog/spdlog.h>

#include "admission/hooks/pod_hooks.h"
#include "admission/simulator/admission_simulator.h"
#include "base/memory_account.h"
#include "cluster/event_recorder.h"
#include "cluster/url.h"
#include "model/apimachinery/labels.h"
#include "model/apimachinery/metadata.h"

namespace usher {
namespace {

constexpr std::string_view kOwnerEventsName = "owner-events";
constexpr size_t kMaxEventsPerReview = 10;
constexpr size_t kMaxOwnerUidLength = 64;
constexpr size_t kMaxOwnerSimulationBytes = size_t{32} << 20;
constexpr std::chrono::seconds kOwnerReadTimeout{5};
// An owner is read at most once in this time for the same set of rules.
constexpr std::chrono::seconds kOwnerReadWindow{30};

// A Deployment and a CronJob control their pods only through another workload.
bool IsPodController(const WorkloadKind& kind) {
  return kind.resource.kind != "Deployment" && kind.resource.kind != "CronJob";
}

// The unverified statement of a review that a pod of `owner` has findings of `rules`.
struct OwnerReport {
  const WorkloadKind* kind;
  Event::ObjectReference owner;
  std::set<std::pair<std::string_view, Severity>> rules;  // The views are Rule::id.
};

}  // namespace

// Verifies reports on a background thread, and records the confirmed findings.
class OwnerEventRecorder::Verifier {
 public:
  Verifier(Pipeline& pipeline, ApiClient& client, LiveReader& reader)
      : pipeline_(pipeline), simulator_(pipeline.GetStoreRegistry()), client_(client), reader_(reader) {}

  void AddReport(const OwnerReport& report) {
    const auto& [api_version, kind, namespace_name, name, uid] = report.owner;
    std::string rules;
    for (const auto& [id, severity] : report.rules)
      rules.append(id).append(severity == Severity::kDeny ? "!" : "?");
    queue_.AddTask(fmt::format("{} {} {} {}", kind, namespace_name, name, uid), rules,
                   std::bind_front(&Verifier::ProcessReport, this, report));
  }

 private:
  void ProcessReport(const OwnerReport& report, const std::stop_token& stop) {
    try {
      std::vector<Finding> findings = ListTemplateFindings(report, stop);
      std::erase_if(findings, [&](const Finding& finding) {
        return !report.rules.contains({finding.rule->id, finding.severity});
      });
      std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
      for (const Finding& finding :
           std::span(findings).first(std::min(findings.size(), kMaxEventsPerReview))) {
        recorder_.RecordEvent({.involved_object = report.owner,
                               .type = Event::Type::kWarning,
                               .reason = finding.severity == Severity::kDeny ? "PodDenied" : "PodWarning",
                               .message = finding.ToString()});
      }
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      spdlog::warn("cannot record Events for {} {}/{}: {}", report.owner.kind, report.owner.namespace_name,
                   report.owner.name, error.what());
    }
  }

  // Returns the findings on the pod template of `report.owner`, or none if no object has that name and UID.
  // Throws if a read or the simulation fails.
  std::vector<Finding> ListTemplateFindings(const OwnerReport& report, const std::stop_token& stop) const {
    const Deadline deadline = MakeDeadline(kOwnerReadTimeout);
    const ApiResponse response = client_.SendRequest(
        {.target = BuildApiPath(report.kind->resource, report.owner.namespace_name, report.owner.name),
         .deadline = deadline,
         .stop_token = stop});
    if (response.status == 404) return {};
    if (!response.IsSuccess()) throw ApiError(response.DescribeStatus());
    const MemoryAccount account(kMaxOwnerSimulationBytes);
    const Document owner = ValueOrThrow(Document::Parse(response.body));
    if (owner.GetRoot()["metadata"]["uid"].AsString() != report.owner.uid) return {};
    ReviewInputs inputs{.now = std::chrono::system_clock::now(), .always_apply_profiles = true};
    while (true) {
      ReviewResult result =
          simulator_.SimulatePodCreate(pipeline_, *report.kind, owner.GetRoot(), inputs).review_result;
      if (result.verdict == Verdict::kFail) throw std::runtime_error(result.failure_message);
      if (result.verdict != Verdict::kReadRequired) return std::move(result.findings);
      inputs.live_reads.ExecuteReads(result.read_requests, reader_, deadline);
    }
  }

  const Pipeline& pipeline_;
  const AdmissionSimulator simulator_;
  ApiClient& client_;
  LiveReader& reader_;
  EventRecorder recorder_{client_};
  RateLimitedQueue queue_{{.window = kOwnerReadWindow}};
};

Plugin MakeOwnerEventsPlugin(PluginContext& context) {
  [[maybe_unused]] const AdmissionSimulator simulator(context);  // Declares the stores.
  Plugin plugin{
      .name = kOwnerEventsName,
      .summary = "Records the warnings and denials of a controller's new pod as Events on its owner",
      .policy_rules = {EventRecorder::GetRequiredPolicyRule()},
      .side_effect_webhook = kPodWebhookName};
  for (const WorkloadKind& kind : WorkloadKind::ListKinds()) {
    if (IsPodController(kind) && !context.GetSettings().audit)
      plugin.policy_rules.push_back({kind.resource.group, kind.resource.plural, {"get"}});
  }
  return plugin;
}

OwnerEventRecorder::OwnerEventRecorder(Pipeline& pipeline, ApiClient* client, LiveReader* reader) {
  if (client != nullptr && !pipeline.GetSettings().audit && pipeline.IsEnabled(kOwnerEventsName))
    verifier_ = std::make_unique<Verifier>(pipeline, *client, *reader);
}

OwnerEventRecorder::~OwnerEventRecorder() = default;

void OwnerEventRecorder::RecordFindings(const Request& request, const ReviewResult& result) const {
  if (verifier_ == nullptr || result.findings.empty() || request.dry_run || request.operation != kCreate)
    return;
  if (!request.group.empty() || request.resource != "pods") return;
  const Value owner = FindControllerReference(request.object);
  const WorkloadKind* kind = WorkloadKind::FindKind(owner);
  const std::string_view name = owner["name"].AsString();
  const std::string_view uid = owner["uid"].AsString();
  // The names become part of a URL, and the lengths bound the memory of the queue.
  if (kind == nullptr || !IsPodController(*kind) || !IsDnsSubdomain(request.namespace_name) ||
      !IsDnsSubdomain(name) || uid.size() > kMaxOwnerUidLength)
    return;
  OwnerReport report{.kind = kind,
                     .owner = {.api_version = kind->resource.GetApiVersion(),
                               .kind = kind->resource.kind,
                               .namespace_name = std::string(request.namespace_name),
                               .name = std::string(name),
                               .uid = std::string(uid)}};
  for (const Finding& finding : result.findings) report.rules.emplace(finding.rule->id, finding.severity);
  verifier_->AddReport(report);
}

}  // namespace usher
