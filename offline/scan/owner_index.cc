#include "offline/scan/owner_index.h"

#include <fmt/core.h>

#include "base/text.h"
#include "model/apimachinery/api_resource.h"
#include "model/apimachinery/metadata.h"

namespace usher {
namespace {

// Owner references are user input and may form a cycle.
constexpr int kMaxOwnerDepth = 8;

std::optional<Owner> FindDirectOwner(Value object) {
  const Value reference = FindControllerReference(object);
  if (!reference) return std::nullopt;
  // Other kinds are qualified with their group, because CRDs reuse names such as StatefulSet and Job.
  const std::string group(ApiResource::ParseGroup(reference["apiVersion"].AsString()));
  const bool is_built_in = group.empty() || group == "apps" || group == "batch";
  return Owner{std::string(object["metadata"]["namespace"].AsString()),
               std::string(reference["kind"].AsString()) + (is_built_in ? "" : "." + group),
               std::string(reference["name"].AsString())};
}

}  // namespace

Owner Owner::FromObject(Value object) {
  return {std::string(object["metadata"]["namespace"].AsString()), std::string(object["kind"].AsString()),
          std::string(object["metadata"]["name"].AsString())};
}

void OwnerIndex::AddWorkload(Value workload) {
  const std::string_view kind = workload["kind"].AsString();
  const Value spec = workload["spec"];
  const bool supports_rollout = (kind == "Deployment" && spec["paused"].AsBool() != true) ||
                                ((kind == "StatefulSet" || kind == "DaemonSet") &&
                                 spec["updateStrategy"]["type"].AsString() != "OnDelete");
  workloads_[Owner::FromObject(workload)] = {FindDirectOwner(workload), supports_rollout};
}

Owner OwnerIndex::GetRootOwner(Value object) const {
  Owner root = FindDirectOwner(object).value_or(Owner::FromObject(object));
  for (int depth = 0; depth < kMaxOwnerDepth; ++depth) {
    const auto workload = workloads_.find(root);
    if (workload == workloads_.end() || !workload->second.controller) break;
    root = *workload->second.controller;
  }
  return root;
}

// No quoting is needed: the API server allows no shell metacharacters in the names of pods and workloads.
std::string OwnerIndex::FormatRestartCommand(const Owner& owner,
                                             std::span<const std::string> pod_names) const {
  if (const auto found = workloads_.find(owner); found != workloads_.end() && found->second.supports_rollout)
    return fmt::format("kubectl -n {} rollout restart {}/{}", owner.namespace_name, owner.kind, owner.name);
  if (pod_names.empty()) return "";
  return fmt::format("kubectl -n {} delete pod {}{}", owner.namespace_name, JoinStrings(pod_names, " "),
                     owner.kind == "Pod" ? "  # then recreate it: it has no controller" : "");
}

}  // namespace usher
