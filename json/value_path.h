#pragma once

#include "json/field_path.h"
#include "json/value.h"

namespace usher {

// Returns the path from `root` to `value`, which must be `root` or one of its descendants.
FieldPath GetValuePath(Value root, Value value);

}  // namespace usher
