#pragma once

#include "admission/plugin.h"
#include "model/koordinator/resources.h"

namespace usher::koordinator {

// Returns a hook on ElasticQuotas for `phase` and `operations`; the caller sets its `mutate` or `validate`.
// The webhook fails open, because koord-scheduler writes ElasticQuotas.
inline Hook MakeQuotaHook(Phase phase, Operations operations) {
  return {.phase = phase,
          .webhook = {.name = "elasticquotas", .skips_control_plane = true},
          .rule = ResourceRule::FromResource(GetQuotaResource(), operations)};
}

}  // namespace usher::koordinator
