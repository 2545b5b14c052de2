#pragma once

#include <functional>

#include "base/result.h"
#include "json/value.h"
#include "model/apimachinery/merge_schema.h"

namespace usher {

// Called before `patch_list` replaces `list`, a list of the target that has no merge key.
using ListReplacementObserver = std::function<void(Value list, Value patch_list)>;

// Applies the strategic merge patch `patch` to `target` as Kubernetes does, including the list item order.
// Returns an error if `patch` is invalid, in which case `target` may be partially patched.
Status ApplyStrategicMergePatch(MutableValue target, Value patch, const MergeField& schema,
                                const ListReplacementObserver& observer = {});

}  // namespace usher
