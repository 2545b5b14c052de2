#include "cache/store.h"

#include <fmt/core.h>

namespace usher {

std::string ListOptions::GetKey() const {
  return fmt::format("{} {} {} {} {} {} {}", resource.GetFullName(), resource.version, namespace_name, name,
                     metadata_only, first_only, label_selector);
}

StoreNotSynced::StoreNotSynced(const ApiResource& resource)
    : std::runtime_error(resource.GetFullName() +
                         " have not been listed yet; see usher's log for the cause") {}

void Store::RequireSynced() const {
  if (GetSyncState() == SyncState::kPending) throw StoreNotSynced(options_.resource);
}

}  // namespace usher
