#include "offline/cluster_snapshot.h"

#include <algorithm>

#include <fmt/core.h>

#include "cache/manifest_loader.h"
#include "cluster/store_writer.h"
#include "cluster/url.h"

namespace usher {

void ClusterSnapshot::AddOverlayObject(Value object) {
  const ApiResource resource = ApiResource::GuessFromObject(object);
  overlay_[resource.kind + "." + resource.group].insert_or_assign(ObjectId(object).GetKey(),
                                                                  Document(object));
}

void ClusterSnapshot::PopulateStores(std::span<Store* const> stores) {
  std::map<std::string, std::vector<Store*>> stores_by_list;
  for (Store* store : stores) {
    if (store->GetSyncState() != Store::SyncState::kPending) continue;
    const std::vector<ApiResource>& crds = store->GetListOptions().required_crds;
    if (crds.empty() || std::ranges::any_of(crds, std::bind_front(&ClusterSnapshot::HasResource, this))) {
      stores_by_list[store->GetListOptions().GetKey()].push_back(store);
    } else {
      MarkComplete({&store, 1});
    }
  }
  for (const auto& [key, group] : stores_by_list) ListIntoStores(group.front()->GetListOptions(), group);
}

std::shared_ptr<const Store> ClusterSnapshot::Read(const ReadRequest& read_request, Deadline /*deadline*/) {
  std::shared_ptr<const Store>& result = read_results_[{read_request.store, read_request.options.GetKey()}];
  if (result != nullptr) return result;
  std::shared_ptr<Store> store = read_request.store->CreateEmptyStore();
  ListIntoStores(read_request.options, {store.get()});
  return result = std::move(store);
}

bool ClusterSnapshot::HasResource(const ApiResource& resource) {
  return overlay_.contains(resource.kind + "." + resource.group) ||
         client_.SendRequest({.target = BuildApiPath(resource) + "?limit=1"}).status != 404;
}

void ClusterSnapshot::ListIntoStores(const ListOptions& options, const std::vector<Store*>& stores) {
  StoreWriter writer(options, stores, metrics_);
  try {
    writer.ListObjects(client_, {});
  } catch (const ApiError& error) {
    throw ApiError(fmt::format("cannot list {}: {}", options.resource.GetFullName(), error.what()));
  }
  const std::string prefix = ObjectId(options.namespace_name, options.name).GetKey();
  for (const auto& [kind, objects] : overlay_) {
    // A ReadRequest may specify the plural without the kind.
    const ApiResource resource = ApiResource::GuessFromObject(objects.begin()->second.GetRoot());
    if (resource.group != options.resource.group) continue;
    if (resource.kind != options.resource.kind && resource.plural != options.resource.plural) continue;
    for (auto it = objects.lower_bound(prefix); it != objects.end() && it->first.starts_with(prefix); ++it) {
      if (options.name.empty() || it->first == prefix) writer.PutObject(it->second.GetRoot());
    }
  }
  MarkComplete(stores);
}

}  // namespace usher
