#include "cache/kinds/pod_controllers.h"

#include "model/kubernetes/resources.h"

namespace usher {

PodControllerLister::PodControllerLister(StoreRegistry& stores) {
  for (const ApiResource& resource :
       {GetReplicaSetResource(), GetStatefulSetResource(), GetDaemonSetResource(), GetJobResource(),
        GetReplicationControllerResource()}) {
    stores_.push_back(&stores.Require<PodControllerStore>(resource));
  }
}

PodControllerStore::ObjectPtr PodControllerLister::FindController(CacheReader& reader,
                                                                  std::string_view namespace_name,
                                                                  std::string_view api_version,
                                                                  std::string_view kind,
                                                                  std::string_view name) const {
  for (const PodControllerStore* store : stores_) {
    const ApiResource& resource = store->GetListOptions().resource;
    if (resource.kind == kind && resource.group == ApiResource::ParseGroup(api_version))
      return IsDnsSubdomain(name) ? reader.Find(*store, namespace_name, name) : nullptr;
  }
  return nullptr;
}

}  // namespace usher
