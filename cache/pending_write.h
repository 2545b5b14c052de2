#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <utility>

#include "json/document.h"
#include "model/apimachinery/api_resource.h"

namespace usher {

// A set of resources whose writes can conflict with each other, and therefore share one write log.
struct ConflictDomain {
  std::string_view name;
  // The fields that the domain's projections read, besides the object's identity and timestamps. No other
  // field is copied into the write log.
  std::string_view metadata_key_prefix;  // Of labels and annotations; empty for none.
  std::span<const std::string_view> spec_fields;
};

// Returns the name of the Lease that holds the write log of `domain`.
inline std::string GetWriteLogName(const ConflictDomain& domain) {
  return "usher-writes-" + std::string(domain.name);
}

// A write that usher has admitted, and that the API server may still store or reject.
struct PendingWrite {
  // Returns the write that changes `old_object` (absent on CREATE) of `resource` into `object` (absent on
  // DELETE), or nullptr if it changes no field that `domain` reads.
  static std::shared_ptr<PendingWrite> FromChange(const ConflictDomain& domain, const ApiResource& resource,
                                                  Value old_object, Value object);

  bool IsCreate() const { return old_resource_version == 0; }
  // Returns whether `other` makes the same change to the same version of the same object.
  bool IsSameAs(const PendingWrite& other) const {
    return uid == other.uid && old_resource_version == other.old_resource_version &&
           is_oversized == other.is_oversized && object.GetRoot() == other.object.GetRoot();
  }

  // Returns `object` as a `T`, or nullptr for a DELETE or if `project` throws, in which case a store would
  // skip it too.
  template <class T>
  std::shared_ptr<const T> GetProjection(const auto& project) const {
    if (std::exchange(projection_type, typeid(T)) != typeid(T)) {
      try {
        projection = object.GetRoot().IsObject() ? project(object.GetRoot()) : nullptr;
      } catch (const std::exception&) {
        projection = nullptr;
      }
    }
    return std::static_pointer_cast<const T>(projection);
  }

  ApiResource resource;
  ObjectId id;
  std::string uid;
  int64_t old_resource_version = 0;
  Document object;             // Null for a DELETE, and if `is_oversized`.
  bool is_oversized = false;   // The object does not fit in the write log.
  int64_t expiry_unix_ms = 0;  // The Unix time after which the API server can no longer store the write.
  mutable std::type_index projection_type = typeid(void);
  mutable std::shared_ptr<const void> projection;
};

}  // namespace usher
