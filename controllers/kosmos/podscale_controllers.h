#pragma once

#include <thread>

#include "admission/pipeline.h"
#include "base/metrics.h"
#include "cluster/api_client.h"
#include "cluster/change_notifier.h"

namespace usher::kosmos {

// Returns a thread that takes part in leader election while the PodScale CRD is installed, and runs the
// enabled controllers of `pipeline` while it leads. Starts no thread in audit mode or if none is enabled.
// `sync_notifier` must report changes of CRDs and of sync states. All arguments must outlive the thread.
std::jthread StartPodScaleControllers(ApiClient& client, const Pipeline& pipeline,
                                      ChangeNotifier& sync_notifier, prometheus::Registry& registry);

}  // namespace usher::kosmos
