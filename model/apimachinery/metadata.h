#pragma once

#include "json/value.h"

namespace usher {

// Returns whether `object` has a deletionTimestamp.
inline bool IsBeingDeleted(Value object) {
  return static_cast<bool>(object["metadata"]["deletionTimestamp"]);
}

// Returns the ownerReference of `object` with `controller: true`, or an absent value.
inline Value FindControllerReference(Value object) {
  for (const Value owner : object["metadata"]["ownerReferences"].GetItems()) {
    if (owner["controller"].AsBool() == true) return owner;
  }
  return {};
}

}  // namespace usher
