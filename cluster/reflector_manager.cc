#include "cluster/reflector_manager.h"

#include <algorithm>
#include <ranges>

#include <spdlog/spdlog.h>

#include "model/kubernetes/resources.h"

namespace usher {
namespace {

bool IsCustomResource(const ApiResource& resource) { return resource.origin == ApiResource::Origin::kCustom; }

// Returns the CRDs ("a or b") of which one must be added to `installed` to watch `options`, or "" if none.
std::string DescribeMissingCrds(const ListOptions& options, const std::set<std::string>& installed) {
  if (IsCustomResource(options.resource) && !installed.contains(options.resource.GetFullName()))
    return options.resource.GetFullName();
  const auto names = options.required_crds | std::views::transform(&ApiResource::GetFullName);
  const auto is_installed = [&](const std::string& name) { return installed.contains(name); };
  return std::ranges::any_of(names, is_installed) ? "" : JoinStrings(names, " or ");
}

std::vector<std::vector<Store*>> GroupByListOptions(const std::vector<Store*>& stores) {
  std::map<std::string, std::vector<Store*>> groups;
  for (Store* store : stores) groups[store->GetListOptions().GetKey()].push_back(store);
  return std::ranges::to<std::vector>(std::views::values(groups));
}

}  // namespace

ReflectorManager::ReflectorManager(ApiClient& client, std::span<Store* const> stores, ClusterMetrics& metrics,
                                   ReflectorOptions options)
    : client_(client),
      metrics_(metrics),
      options_(std::move(options)),
      crds_(GetCrdResource(), crd_notifier_) {
  std::vector<Store*> unconditional;
  for (Store* store : stores) {
    if (!store->GetListOptions().is_watched) continue;
    (DescribeMissingCrds(store->GetListOptions(), {}).empty() ? unconditional : conditional_stores_)
        .push_back(store);
  }
  if (!conditional_stores_.empty()) {
    unconditional.push_back(&crds_);
    threads_.emplace_back([this](const std::stop_token& stop) {
      for (uint64_t generation = 0; crd_notifier_.WaitForChange(generation, stop);) ReconcileReflectors();
    });
  }
  for (auto& group : GroupByListOptions(unconditional)) threads_.push_back(StartReflector(std::move(group)));
}

void ReflectorManager::ReconcileReflectors() {
  std::set<std::string> crds;
  for (const auto& crd : crds_.CopyObjects()) crds.insert(crd->id.GetKey());
  std::vector<Store*> watched = conditional_stores_;
  std::erase_if(watched,
                [&](Store* store) { return !DescribeMissingCrds(store->GetListOptions(), crds).empty(); });
  const auto groups = GroupByListOptions(watched);
  std::erase_if(conditional_reflectors_,
                [&](auto& entry) { return !std::ranges::contains(groups, entry.first); });
  for (Store* store : conditional_stores_) {
    const ListOptions& options = store->GetListOptions();
    if (const std::string missing_crds = DescribeMissingCrds(options, crds); missing_crds.empty()) {
      // A resource whose CRD is new has no objects yet, but a built-in resource must be listed before use.
      if (unwatched_stores_.erase(store) != 0 && !IsCustomResource(options.resource))
        store->SetSyncState(Store::SyncState::kPending);
    } else if (unwatched_stores_.insert(store).second) {
      spdlog::info("not watching {} until the CRD {} is installed", options.resource.GetFullName(),
                   missing_crds);
      StoreWriter(options, {store}, metrics_).ClearStores();
    }
  }
  for (const auto& group : groups) {
    if (!conditional_reflectors_.contains(group)) conditional_reflectors_[group] = StartReflector(group);
  }
  if (options_.sync_notifier != nullptr) options_.sync_notifier->Notify();
}

std::jthread ReflectorManager::StartReflector(std::vector<Store*> stores) {
  const ListOptions& options = stores.front()->GetListOptions();
  spdlog::info("watching {}", options.resource.GetFullName());
  const StoreWriter writer(options, std::move(stores), metrics_);
  return std::jthread([this, writer](const std::stop_token& stop) {
    Reflector(client_, writer, metrics_, options_).RunUntilStopped(stop);
  });
}

}  // namespace usher
