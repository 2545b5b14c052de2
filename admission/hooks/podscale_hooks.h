#pragma once

#include "admission/plugin.h"
#include "model/kosmos/resources.h"

namespace usher::kosmos {

inline ResourceRule MakePodScaleRule() {
  return ResourceRule::FromResource(GetPodScaleResource(), kCreate | kUpdate);
}
// Fails open, because recommenders write PodScales continuously. The rebalancer corrects unreviewed writes.
inline Webhook MakePodScaleWebhook() { return {.name = "podscales"}; }

}  // namespace usher::kosmos
