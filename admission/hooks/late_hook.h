#pragma once

#include "admission/plugin.h"

namespace usher::koordinator {

// Returns a hook that calls `mutate` after all other webhooks, for a translated pod. The API server calls it
// again if the pod changes afterwards.
Hook MakeLatePodMutationHook(const Settings& settings, Hook::Mutator mutate);

}  // namespace usher::koordinator
