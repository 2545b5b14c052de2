#include "admission/simulator/admission_simulator.h"

#include <algorithm>
#include <ranges>

#include "admission/hooks/pod_hooks.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

void MergePhaseResult(ReviewResult phase, ReviewResult& combined) {
  combined.findings.append_range(std::views::as_rvalue(phase.findings));
  combined.read_requests.append_range(std::views::as_rvalue(phase.read_requests));
  combined.profile_uses.append_range(std::views::as_rvalue(phase.profile_uses));
  combined.verdict = phase.verdict;
  combined.failure_message = std::move(phase.failure_message);
}

}  // namespace

SimulationResult AdmissionSimulator::SimulateCreate(const Pipeline& pipeline, const ApiResource& resource,
                                                    Value object, Value user, ReviewInputs inputs) const {
  inputs.is_simulated = true;
  SimulationResult result{.defaulted_object = Document::Fork(object), .object = Document()};
  const Request request{.group = resource.group,
                        .version = resource.version,
                        .resource = resource.plural,
                        .namespace_name = object["metadata"]["namespace"].AsString(),
                        .name = object["metadata"]["name"].AsString(),
                        .dry_run = true,
                        .user = user,
                        .object = result.defaulted_object.GetMutableRoot()};
  try {
    RunPhases(pipeline, request, inputs, result);
  } catch (const std::exception& error) {
    result.review_result = {.verdict = Verdict::kFail, .failure_message = error.what()};
  }
  return result;
}

void AdmissionSimulator::RunPhases(const Pipeline& pipeline, Request request, const ReviewInputs& inputs,
                                   SimulationResult& result) const {
  const bool is_pod = request.group.empty() && request.resource == "pods";
  result.is_mirror_pod = is_pod && IsMirrorPodWrite(request);
  ReviewContext api_server(request, inputs, pipeline);
  const auto namespace_object = api_server.Find(namespaces_, "", request.namespace_name);
  const bool in_control_plane =
      namespace_object != nullptr && namespace_object->labels.Find("control-plane").has_value();
  if (is_pod) result.missing_classes = defaults_.Apply(api_server, request.object);
  if (request.group.empty() && request.resource == "namespaces") {
    for (const auto& [key, value] : Namespace::AddNameLabel({}, request.name))
      SetLabel(request.object, key, value);
  }
  result.object = Document::Fork(result.defaulted_object.GetRoot());
  request.object = result.object.GetMutableRoot();

  for (const Endpoint& endpoint : kEndpoints) {
    if (!api_server.GetReadRequests().empty()) {
      result.review_result = {.verdict = Verdict::kReadRequired,
                              .read_requests = std::move(api_server.GetReadRequests())};
    }
    if (result.review_result.verdict != Verdict::kAllow) return;
    const size_t old_edit_count = result.object.GetEditCount();
    ReviewResult phase = pipeline.Simulate(endpoint.phase, request, inputs, in_control_plane);
    result.is_reviewed = result.is_reviewed || phase.resource_rule != nullptr;
    const bool patched = phase.verdict == Verdict::kAllow && result.object.GetEditCount() != old_edit_count;
    MergePhaseResult(std::move(phase), result.review_result);
    if (!is_pod || !patched) continue;
    api_server.BeginPlugin(kApiServer);
    result.missing_classes = defaults_.Apply(api_server, request.object);
  }
}

SimulationResult AdmissionSimulator::SimulatePodCreate(const Pipeline& pipeline, const WorkloadKind& kind,
                                                       Value workload, const ReviewInputs& inputs) const {
  Document user(Literal::MakeObject());
  user.GetMutableRoot().AddMember(
      "username", "system:serviceaccount:kube-system:" + std::string(kind.controller_service_account));
  const MutableValue groups = user.GetMutableRoot().AddMember("groups", Literal::MakeArray());
  for (const char* group :
       {"system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"}) {
    groups.AppendItem(group);
  }
  ReviewInputs pod_inputs = inputs;
  pod_inputs.simulated_workload = workload;
  SimulationResult result = SimulateCreate(pipeline, GetPodResource(), kind.MakePod(workload).GetRoot(),
                                           user.GetRoot(), std::move(pod_inputs));
  for (Finding& finding : result.review_result.findings) finding.path = kind.ToWorkloadPath(finding.path);
  return result;
}

SimulationResult AdmissionSimulator::SimulatePodCreate(ReviewContext& review, const WorkloadKind& kind,
                                                       Value workload) const {
  ReviewInputs inputs = review.GetInputs();
  inputs.always_apply_profiles = true;
  SimulationResult result = SimulatePodCreate(review.GetPipeline(), kind, workload, inputs);
  if (result.review_result.verdict == Verdict::kFail)
    throw std::runtime_error(result.review_result.failure_message);
  review.GetReadRequests().append_range(std::views::as_rvalue(result.review_result.read_requests));
  return result;
}

}  // namespace usher
