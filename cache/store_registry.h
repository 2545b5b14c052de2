#pragma once

#include <map>
#include <memory>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include "cache/store.h"

namespace usher {

// Owns one store of each type, shared by all its readers, and records which stores each reader requires. It
// must outlive the readers.
class StoreRegistry {
 public:
  // Returns the store of type `StoreType`, which the first call constructs from `arguments`.
  template <class StoreType, class... Arguments>
  const StoreType& Require(const Arguments&... arguments) {
    return RequireByKey<StoreType>("", arguments...);
  }

  // Returns the store of type `StoreType` for `resource`. Each resource has its own store.
  template <class StoreType>
  const StoreType& Require(const ApiResource& resource) {
    return RequireByKey<StoreType>(resource.GetApiVersion() + "/" + resource.plural, resource);
  }

  // Returns the store that an earlier Require<StoreType>() created. Throws std::out_of_range if there is
  // none.
  template <class StoreType>
  const StoreType& GetStore() const {
    return static_cast<const StoreType&>(*stores_.at({typeid(StoreType), ""}));
  }

  // Returns the stores that were required since the previous call.
  std::vector<Store*> TakeRequiredStores() { return std::exchange(required_stores_, {}); }

 private:
  template <class StoreType, class... Arguments>
  const StoreType& RequireByKey(std::string key, const Arguments&... arguments) {
    std::unique_ptr<Store>& store = stores_[{typeid(StoreType), std::move(key)}];
    if (store == nullptr) store = std::make_unique<StoreType>(arguments...);
    required_stores_.push_back(store.get());
    return static_cast<const StoreType&>(*store);
  }

  std::map<std::pair<std::type_index, std::string>, std::unique_ptr<Store>> stores_;
  std::vector<Store*> required_stores_;
};

}  // namespace usher
