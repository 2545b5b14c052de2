#include "model/kubernetes/workload.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

constexpr std::string_view kGeneratedValue = "xxxxx";

// Returns the key of the label that Kubernetes will add to both the selector and the pods of `workload`, or
// "".
std::string_view GetGeneratedSelectorKey(Value workload) {
  const std::string_view kind = workload["kind"].AsString();
  if (kind == "Deployment") return "pod-template-hash";
  const bool generates_uid = kind == "CronJob" || (kind == "Job" && !workload["spec"]["selector"]);
  return generates_uid ? "batch.kubernetes.io/controller-uid" : "";
}

void AddControllerLabels(std::string_view kind, Value workload, const std::string& name, MutableValue pod) {
  if (const std::string_view key = GetGeneratedSelectorKey(workload); !key.empty())
    SetLabel(pod, key, kGeneratedValue);
  if (kind == "StatefulSet") {
    const std::string index = std::to_string(workload["spec"]["ordinals"]["start"].AsInteger().value_or(0));
    pod["metadata"].SetMember("name", name + "-" + index);
    SetLabel(pod, "statefulset.kubernetes.io/pod-name", name + "-" + index);
    SetLabel(pod, "apps.kubernetes.io/pod-index", index);
  } else if (kind == "CronJob" || (kind == "Job" && workload["spec"]["manualSelector"].AsBool() != true)) {
    const std::string job_name = kind == "Job" ? name : name + "-xxxxx";
    for (const char* key : {"job-name", "batch.kubernetes.io/job-name"}) SetLabel(pod, key, job_name);
  }
}

}  // namespace

Selector ReadPodSelector(Value workload) {
  const Value selector = workload["spec"]["selector"];
  std::vector<Requirement> requirements = Selector::FromJson(selector).value_or(Selector()).GetRequirements();
  const auto require_label = [&](std::string_view key, std::string_view value) {
    requirements.push_back({std::string(key), Requirement::Operator::kIn, {std::string(value)}});
  };
  // The selector of a ReplicationController is a map of strings, which defaults to the labels of its
  // template. It is recognized by its type, because the items of a LIST have no kind.
  const bool is_defaulted = selector.empty() && GetReplicationControllerResource().MatchesObject(workload);
  for (const Value label : (is_defaulted ? GetLabels(workload["spec"]["template"]) : selector).GetMembers()) {
    if (label.IsString()) require_label(label.GetKey(), label.AsString());
  }
  if (const std::string_view key = GetGeneratedSelectorKey(workload); !key.empty())
    require_label(key, kGeneratedValue);
  return Selector(std::move(requirements));
}

std::span<const WorkloadKind> WorkloadKind::ListKinds() {
  static const WorkloadKind kKinds[] = {
      {GetDeploymentResource(), "spec.template", "replicaset-controller"},
      {GetReplicaSetResource(), "spec.template", "replicaset-controller"},
      {GetStatefulSetResource(), "spec.template", "statefulset-controller"},
      {GetDaemonSetResource(), "spec.template", "daemon-set-controller"},
      {GetJobResource(), "spec.template", "job-controller"},
      {GetCronJobResource(), "spec.jobTemplate.spec.template", "job-controller"},
  };
  return kKinds;
}

const WorkloadKind* WorkloadKind::FindKind(Value object) {
  const auto found = std::ranges::find_if(
      ListKinds(), [&](const WorkloadKind& kind) { return kind.resource.MatchesObject(object); });
  return found == ListKinds().end() ? nullptr : &*found;
}

Value WorkloadKind::GetTemplate(Value workload) const {
  for (const std::string_view field_name : SplitString(template_path, '.')) workload = workload[field_name];
  return workload;
}

FieldPath WorkloadKind::ToWorkloadPath(const FieldPath& pod_path) const {
  const std::string& suffix = pod_path.ToString();
  return FieldPath(std::string(template_path) + (suffix.empty() ? "" : ".") + suffix);
}

Document WorkloadKind::MakePod(Value workload) const {
  const Value pod_template = GetTemplate(workload);
  const Value workload_meta = workload["metadata"];
  std::string name(workload_meta["name"].AsString());
  if (name.empty()) name = std::string(workload_meta["generateName"].AsString()) + "xxxxx";

  auto document = Document::Fork(pod_template.IsObject() ? pod_template : Literal::MakeObject().GetValue());
  const MutableValue pod = document.GetMutableRoot();
  const MutableValue spec = pod.EnsureObject("spec");
  pod.ReplaceChildren({&spec, 1});
  const MutableValue version = pod.AddMember("apiVersion", "v1");
  const MutableValue kind = pod.AddMember("kind", "Pod");
  const MutableValue metadata = pod.AddMember("metadata", Literal::MakeObject());
  metadata.AddMember("name", name + "-xxxxx");
  metadata.AddMember("namespace", workload_meta["namespace"]);
  for (const std::string_view field : {"labels", "annotations", "finalizers"}) {
    if (const Value value = pod_template["metadata"][field]) metadata.AddMember(field, value);
  }
  AddControllerLabels(resource.kind, workload, name, pod);
  const MutableValue owner =
      metadata.AddMember("ownerReferences", Literal::MakeArray()).AppendItem(Literal::MakeObject());
  owner.AddMember("apiVersion", resource.GetApiVersion());
  owner.AddMember("kind", resource.kind);
  owner.AddMember("name", name);
  if (workload_meta["uid"]) owner.AddMember("uid", workload_meta["uid"]);
  owner.AddMember("controller", true);
  pod.ReplaceChildren(std::array{version, kind, metadata, spec});
  return document;
}

}  // namespace usher
