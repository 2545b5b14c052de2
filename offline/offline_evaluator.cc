#include "offline/offline_evaluator.h"

#include <algorithm>

#include "base/spelling.h"
#include "cache/manifest_loader.h"
#include "model/koordinator/resources.h"
#include "model/kubernetes/resources.h"

namespace usher {

bool IsWorkloadResource(const ApiResource& resource) {
  return std::ranges::contains(WorkloadKind::ListKinds(), resource.GetFullName(),
                               [](const WorkloadKind& kind) { return kind.resource.GetFullName(); });
}

OfflineEvaluator::OfflineEvaluator(const Settings& settings,
                                   std::span<const PluginContext::Factory> factories, ApiClient* client,
                                   OwnerLookup owner_lookup)
    : pipeline_(settings, factories), owner_lookup_(owner_lookup) {
  all_stores_.append_range(simulator_stores_);
  // Reservation is the only cluster-scoped kind that usher reviews but has no store for.
  known_resources_ = {GetPodResource(), koordinator::GetReservationResource()};
  const auto add_resource = [this](const ApiResource& resource) {
    if (resource.kind != "*" && !std::ranges::contains(known_resources_, resource))
      known_resources_.push_back(resource);
  };
  for (const WorkloadKind& kind : WorkloadKind::ListKinds()) add_resource(kind.resource);
  for (const Store* store : simulator_stores_) add_resource(store->GetListOptions().resource);
  for (const Plugin& plugin : pipeline_.GetAllPlugins()) {
    for (const Store* store : plugin.stores) add_resource(store->GetListOptions().resource);
  }
  if (client != nullptr) snapshot_.emplace(*client);
}

ApiResource OfflineEvaluator::ResolveResource(MutableValue object, std::string_view default_namespace) const {
  ApiResource resource = ApiResource::GuessFromObject(object);
  resource.namespaced = true;
  for (const ApiResource& known : known_resources_) {
    if (known.MatchesObject(object)) resource = known;
  }
  const MutableValue metadata = object.EnsureObject("metadata");
  if (!resource.namespaced) {
    metadata.RemoveMember("namespace");
  } else if (metadata["namespace"].AsString().empty()) {
    metadata.SetMember("namespace", default_namespace);
  }
  return resource;
}

std::optional<ApiResource> OfflineEvaluator::FindSimilarKind(Value object) const {
  const ApiResource actual = ApiResource::GuessFromObject(object);
  std::optional<ApiResource> similar;
  for (const ApiResource& known : known_resources_) {
    if (known.MatchesObject(object)) return std::nullopt;
    // Groups without a dot are reserved for Kubernetes, so a mismatch between two of them is a user error.
    if (known.group != actual.group && (known.group.contains('.') || actual.group.contains('.'))) continue;
    const std::string_view kind = known.kind;
    if (EqualsIgnoringCase(kind, actual.kind) || !FormatSuggestion(actual.kind, {&kind, 1}).empty())
      similar = known;
  }
  return similar;
}

void OfflineEvaluator::AddObject(MutableValue object) {
  StoreObject(object, all_stores_);
  if (snapshot_) snapshot_->AddOverlayObject(object);
}

void OfflineEvaluator::PublishStores() {
  if (!snapshot_) return MarkComplete(all_stores_);
  for (Store* store : all_stores_) store->Publish();
}

bool OfflineEvaluator::DependsOnResource(const ApiResource& resource, const ApiResource& dependency) const {
  return std::ranges::contains(GetRequiredStores(resource), dependency,
                               [](const Store* store) { return store->GetListOptions().resource; });
}

std::vector<Store*> OfflineEvaluator::GetRequiredStores(const ApiResource& resource) const {
  const Request create{.group = resource.group, .version = resource.version, .resource = resource.plural};
  std::vector<Store*> stores = simulator_stores_;
  for (const Plugin* plugin : pipeline_.GetEnabledPlugins()) {
    if (std::ranges::none_of(plugin->hooks, [&](const Hook& hook) { return hook.rule.Matches(create); }))
      continue;
    for (Store* store : plugin->stores) {
      if (!std::ranges::contains(stores, store)) stores.push_back(store);
    }
  }
  return stores;
}

void OfflineEvaluator::PrefetchDependencies(const ApiResource& resource) {
  if (!snapshot_ || prefetched_resources_.contains(resource.GetFullName())) return;
  if (IsWorkloadResource(resource)) PrefetchDependencies(GetPodResource());
  std::vector<Store*> stores = GetRequiredStores(resource);
  if (owner_lookup_ == OwnerLookup::kGet || resource.GetFullName() != GetPodResource().GetFullName())
    std::erase_if(stores, [](const Store* store) { return !store->GetListOptions().is_watched; });
  snapshot_->PopulateStores(stores);
  prefetched_resources_.insert(resource.GetFullName());
}

Evaluation OfflineEvaluator::EvaluateObject(const ApiResource& resource, Value object, Value user) {
  PrefetchDependencies(resource);
  Evaluation evaluation{.object_result = RunWithLiveReads([&](const ReviewInputs& inputs) {
                          return simulator_.SimulateCreate(pipeline_, resource, object, user, inputs);
                        })};
  if (const WorkloadKind* kind = WorkloadKind::FindKind(object)) {
    evaluation.pod_result = RunWithLiveReads([&](const ReviewInputs& inputs) {
      return simulator_.SimulatePodCreate(pipeline_, *kind, object, inputs);
    });
    evaluation.findings = evaluation.pod_result->review_result.findings;
  }
  const ReviewResult* result = &evaluation.object_result.review_result;
  evaluation.findings.append_range(result->findings);
  if (result->verdict == Verdict::kAllow) result = &evaluation.GetEffectiveResult().review_result;
  evaluation.verdict = result->verdict;
  evaluation.failure_message = result->failure_message;
  return evaluation;
}

SimulationResult OfflineEvaluator::RunWithLiveReads(
    const std::function<SimulationResult(const ReviewInputs&)>& simulate) {
  ReviewInputs inputs{.now = std::chrono::system_clock::now(), .always_apply_profiles = true};
  while (true) {
    SimulationResult result = simulate(inputs);
    if (result.review_result.verdict != Verdict::kReadRequired) return result;
    try {
      if (!snapshot_) throw std::logic_error("the review requires a live read, but no cluster is configured");
      inputs.live_reads.ExecuteReads(result.review_result.read_requests, *snapshot_, Deadline::max());
    } catch (const std::exception& error) {
      result.review_result = {.verdict = Verdict::kFail, .failure_message = error.what()};
      return result;
    }
  }
}

}  // namespace usher
