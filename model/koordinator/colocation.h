#pragma once

#include <vector>

#include "model/apimachinery/schema.h"

namespace usher::koordinator {

// Returns the fields of a colocation strategy, as found in `colocation-config` and in a node annotation.
// `range_rule` reports an out-of-range number, and `enum_rule` an unsupported enum value.
std::vector<Schema::Field> MakeColocationFields(const Rule& range_rule, const Rule& enum_rule);

}  // namespace usher::koordinator
