#include "offline/explain.h"

#include <algorithm>

#include <fmt/core.h>

#include "cache/kinds/node_allocator.h"
#include "model/common/tiers.h"
#include "model/koordinator/classes.h"
#include "model/koordinator/translated_mark.h"
#include "model/kosmos/resources.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"
#include "mutators/koordinator/plugins.h"
#include "mutators/kosmos/plugins.h"

namespace usher {
namespace {

constexpr size_t kShareBarWidth = 30;

std::string FormatRequirement(const Requirement& requirement) {
  const std::string& key = requirement.key;
  const auto& values = requirement.values;
  if (requirement.op == Requirement::Operator::kExists) return "label " + key;
  if (requirement.op == Requirement::Operator::kDoesNotExist) return "no label " + key;
  const bool is_in = requirement.op == Requirement::Operator::kIn;
  if (values.size() == 1) return fmt::format("{}{}={}", key, is_in ? "" : "!", values.front());
  return fmt::format("{} {} ({})", key, is_in ? "in" : "notin", JoinStrings(values, ", "));
}

std::string ExplainProfile(const koordinator::CachedProfile& profile, const ReviewResult& result,
                           const Labels& pod_labels, const Labels& namespace_labels) {
  if (profile.HasInvalidSelector()) return "skipped: invalid selector";
  std::vector<std::string> reasons;
  const auto add_mismatches = [&](const char* field, const Selector& selector, const char* kind,
                                  const Labels& labels) {
    for (const Requirement& requirement : selector.GetRequirements()) {
      const std::optional<std::string_view> value = labels.Find(requirement.key);
      if (requirement.MatchesValue(value)) continue;
      reasons.push_back(fmt::format("{} requires {}, but the {} has {}", field,
                                    FormatRequirement(requirement), kind,
                                    value ? requirement.key + "=" + std::string(*value) : "no such label"));
    }
  };
  add_mismatches("namespaceSelector", *profile.namespace_selector, "namespace", namespace_labels);
  add_mismatches("selector", *profile.selector, "pod", pod_labels);
  if (!reasons.empty()) return "not matched: " + JoinStrings(reasons, "; ");
  const auto use = std::ranges::find(result.profile_uses, profile.id.GetName(), &ProfileUse::name);
  if (use != result.profile_uses.end() && use->applied) return "matched and applied";
  return "matched, not applied: spec.probability " + profile.probability_percent.error_or("is 0");
}

std::vector<std::string> ExplainProfiles(const OfflineEvaluator& evaluator, const SimulationResult& result) {
  if (!evaluator.GetPipeline().IsEnabled(koordinator::kProfilesPluginName))
    return {"profiles: plugin disabled"};
  const auto profiles = evaluator.GetProfileStore().GetSnapshot();
  if (profiles->GetProfiles().empty()) return {"profiles: none found in the input, --state or --kubeconfig"};
  std::vector<std::string> lines;
  const Value pod = result.defaulted_object.GetRoot();
  const std::string_view name = pod["metadata"]["namespace"].AsString();
  const NamespaceStore::ObjectPtr pod_namespace = evaluator.FindNamespace(name);
  if (pod_namespace == nullptr && profiles->HasNamespaceSelector())
    lines.push_back(fmt::format("namespace {}: not found; assuming that it has only the name label", name));
  const Labels namespace_labels = pod_namespace ? pod_namespace->labels : Namespace::AddNameLabel({}, name);
  // The API server decodes a null label value as the empty string.
  std::vector<Labels::Entry> entries;
  for (const Value label : GetLabels(pod).GetMembers())
    entries.emplace_back(label.GetKey(), label.AsString());
  const Labels pod_labels(std::move(entries));
  for (const auto& profile : profiles->GetProfiles()) {
    lines.push_back(
        fmt::format("profile {}: {}", profile->id.GetName(),
                    ExplainProfile(*profile, result.review_result, pod_labels, namespace_labels)));
  }
  return lines;
}

std::string ExplainPriority(Value pod) {
  using namespace koordinator;
  const std::string_view name = GetClassName(GetEffectivePriority(pod));
  if (GetRawPriority(pod) == Priority::kNone) {
    return fmt::format("the pod has no Koordinator priority, and defaults to {} based on its {}", name,
                       GetRawQos(pod) == Qos::kNone ? "resources" : "QoS label");
  }
  if (GetLabels(pod)[kPriorityClassLabel]) return fmt::format("label {} is {}", kPriorityClassLabel, name);
  return fmt::format("spec.priority {} is in the range of {}", pod["spec"]["priority"].ToJson(), name);
}

std::string ExplainTranslation(const OfflineEvaluator& evaluator, const SimulationResult& result) {
  using namespace koordinator;
  const Value pod = result.object.GetRoot();
  if (!evaluator.GetPipeline().IsEnabled(kTranslationPluginName)) return "plugin disabled";
  for (const Tier* tier : {&kBatchTier, &kMidTier}) {
    if (GetTranslatedTier(pod).AsString() == tier->name &&
        (AnyContainerHasResource(pod, tier->cpu) || AnyContainerHasResource(pod, tier->memory)))
      return fmt::format("to {} resources: a profile matched, and {}", tier->name, ExplainPriority(pod));
  }
  if (result.review_result.profile_uses.empty()) return "skipped: no profile matched";
  for (const ProfileUse& use : result.review_result.profile_uses) {
    if (evaluator.GetProfileStore().Find(use.name)->skips_translation)
      return fmt::format("skipped: profile {} has the annotation {}", use.name, kSkipTranslationAnnotation);
  }
  const Priority priority = GetEffectivePriority(pod);
  if (priority != Priority::kBatch && priority != Priority::kMid)
    return fmt::format("skipped: {}; only batch and mid pods are translated", ExplainPriority(pod));
  for (const Finding& finding : result.review_result.findings) {
    const std::string_view id = finding.rule->id;
    if (id == "translate.quota" || id == "translate.hugepages") return fmt::format("skipped: see {}", id);
  }
  bool has_native_request = false;
  ForEachContainer(pod, [&](Value container, ContainerIndex) {
    const Value requests = container["resources"][kRequests];
    has_native_request = has_native_request || requests[kCpu] || requests[kMemory];
  });
  return has_native_request
             ? "skipped: prevented by translate.quota or translate.hugepages, whose mode is off"
             : "skipped: no container requests cpu or memory";
}

std::string FormatShareSuffix(const kosmos::Share& share, kosmos::Resource resource) {
  if (share.actual[resource] == share.capped[resource]) return " as requested";
  return fmt::format(" of {} requested{}", FormatAmount(resource, share.capped[resource]),
                     share.actual[resource] == share.floor[resource] ? ", at its floor" : "");
}

void AddShareChart(const kosmos::NodeShares& node, const kosmos::Share& reviewed_share,
                   kosmos::Resource resource, std::vector<std::string>& lines) {
  struct Row {
    std::string label;
    Int128 quantity;
    std::string suffix;
  };
  const kosmos::ResourcePool& pool = node.pools[resource];
  std::vector<Row> rows = {{"other requests", pool.allocatable - pool.budget}};
  Int128 unallocated = pool.budget;
  for (const kosmos::Share& share : node.shares) {
    if (!share.HasClaim(resource)) continue;
    const ObjectId id(share.scale->GetNamespace(), share.name);
    rows.push_back({id.GetKey() + (&share == &reviewed_share ? " (this)" : ""), share.actual[resource],
                    FormatShareSuffix(share, resource)});
    unallocated -= share.actual[resource];
  }
  rows.push_back({"unallocated", std::max<Int128>(unallocated, 0)});
  lines.push_back(fmt::format("{} on node {}: budget {}, allocatable {}", GetResourceName(resource),
                              node.node_name, FormatAmount(resource, pool.budget),
                              FormatAmount(resource, pool.allocatable)));
  const size_t width =
      std::ranges::max(rows, {}, [](const Row& row) { return row.label.size(); }).label.size();
  for (const auto& [label, quantity, suffix] : rows) {
    const std::string bar =
        FormatBar(static_cast<double>(quantity), static_cast<double>(pool.allocatable), kShareBarWidth);
    lines.push_back(
        fmt::format("  {:{}} {} {}{}", label, width, bar, FormatAmount(resource, quantity), suffix));
  }
}

std::vector<std::string> ExplainPodScale(const Pipeline& pipeline, Value object) {
  const auto scale = std::make_shared<const CachedObject<kosmos::PodScale>>(object);
  if (scale->IsCrossNamespace()) return {};
  const auto allocator =
      kosmos::NodeAllocator::FromExistingStores(pipeline.GetPluginContext(), pipeline.GetSettings().kosmos)
          .CopyWithResizer(pipeline.IsEnabled(kosmos::kResizerName));
  const kosmos::NodeShares node = allocator.AllocateWithPodScale(scale, allocator.pods.Find(scale->pod_key));
  const kosmos::Share* share = node.FindShare(scale->GetNamespace(), scale->id.GetName());
  std::vector<std::string> lines;
  for (const kosmos::Resource resource : kosmos::kResources) {
    if (share != nullptr && share->HasClaim(resource)) AddShareChart(node, *share, resource, lines);
  }
  return lines;
}

}  // namespace

std::vector<std::string> ListCaveats(const OfflineEvaluator& evaluator, const Evaluation& evaluation) {
  const SimulationResult& result = evaluation.GetEffectiveResult();
  if (evaluation.verdict == Verdict::kFail) return {};
  if (!result.is_reviewed && GetPodResource().MatchesObject(result.defaulted_object.GetRoot()))
    return {"usher's pod webhooks exclude this namespace"};
  std::vector<std::string> notes;
  if (const auto similar = evaluator.FindSimilarKind(evaluation.object_result.defaulted_object.GetRoot()))
    notes.push_back(
        fmt::format("unknown kind; did you mean {} in {}?", similar->kind, similar->GetApiVersion()));
  for (const std::string& missing_class : result.missing_classes)
    notes.push_back(missing_class + " was not found; the API server rejects the pod unless it exists");
  for (const ProfileUse& use : result.review_result.profile_uses) {
    if (const int64_t percent = evaluator.GetProbabilityPercent(use.name); use.applied && percent < 100)
      notes.push_back(
          fmt::format("profile {} has probability {}% and is shown as applied", use.name, percent));
  }
  return notes;
}

std::vector<std::string> ExplainEvaluation(const OfflineEvaluator& evaluator, const Evaluation& evaluation) {
  const SimulationResult& result = evaluation.GetEffectiveResult();
  const Value object = result.defaulted_object.GetRoot();
  if (!result.is_reviewed || evaluation.verdict == Verdict::kFail) return {};
  if (kosmos::GetPodScaleResource().MatchesObject(object) &&
      evaluator.GetPipeline().IsEnabled(kosmos::kPodScaleSharesPluginName))
    return ExplainPodScale(evaluator.GetPipeline(), result.object.GetRoot());
  if (!GetPodResource().MatchesObject(object)) return {};
  if (result.is_mirror_pod) return {"mirror pods are not mutated"};
  std::vector<std::string> lines = ExplainProfiles(evaluator, result);
  lines.push_back("translation: " + ExplainTranslation(evaluator, result));
  return lines;
}

}  // namespace usher
