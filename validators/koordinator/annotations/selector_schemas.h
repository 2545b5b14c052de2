#pragma once

#include "model/apimachinery/schema.h"

namespace usher::koordinator {

// Each function returns a schema that reports an invalid selector under `rule`.
Schema MakeValidSelectorSchema(const Rule& rule);      // A LabelSelector.
Schema MakeReservationOwnersSchema(const Rule& rule);  // The `owners` of a Reservation.
Schema MakeNodeSelectorTermSchema(const Rule& rule);   // A NodeSelectorTerm, as in node affinity.

}  // namespace usher::koordinator
