#pragma once

#include <span>
#include <string_view>

#include "model/apimachinery/finding.h"

namespace usher {

// The strategic merge metadata and type of a field, and of its relevant descendants.
struct MergeField {
  enum class Kind {
    kStruct,
    kKeyedList,  // Objects, matched by `merge_key`.
    kStringSet,  // Strings, merged as a set.
    kStringMap,  // Merged like any map; the kind determines only the value type.
    kQuantityMap,
    kString,
    kQuantity,
    kInteger,
  };

  // Returns the child `field_name`, or nullptr for the default: maps are merged and lists are replaced.
  const MergeField* FindField(std::string_view field_name) const;

  std::string_view name;
  Kind kind = Kind::kStruct;
  std::string_view merge_key;
  std::span<const MergeField> fields;
};

const MergeField& GetPodMergeSchema();

// Adds a finding under `rule` for each value in `patch` whose type differs from that in `schema`. The API
// server would reject the patched pod with a 500 response that does not name the profile.
void ValidatePatchTypes(Value patch, const MergeField& schema, const Rule& rule, const FieldPath& path,
                        Findings& findings);

}  // namespace usher
