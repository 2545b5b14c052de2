#pragma once

#include <vector>

#include "cache/cache_reader.h"
#include "cache/store_registry.h"
#include "model/kubernetes/workload.h"

namespace usher {

struct PodController {
  explicit PodController(Value object) : selector(ReadPodSelector(object)) {}

  Selector selector;
};

// The objects of one kind. Not watched, because few reviews read them.
struct PodControllerStore : IndexedStore<PodController> {
  explicit PodControllerStore(const ApiResource& resource)
      : IndexedStore({.resource = resource, .is_watched = false}) {}
};

// Looks up the built-in kinds that own pods and claim them by a label selector.
class PodControllerLister {
 public:
  explicit PodControllerLister(StoreRegistry& stores);

  // Returns the object in `namespace_name` that an ownerReference names; nullptr if it does not exist or is
  // of another kind. Requires a live read.
  PodControllerStore::ObjectPtr FindController(CacheReader& reader, std::string_view namespace_name,
                                               std::string_view api_version, std::string_view kind,
                                               std::string_view name) const;

 private:
  std::vector<const PodControllerStore*> stores_;
};

}  // namespace usher
