#pragma once

// Node webhooks fail open, and must never block a kubelet.

#include "admission/plugin.h"

namespace usher {

// Returns a hook that calls `validate` on CREATE and UPDATE. Denials become warnings on CREATE and for
// kubelets.
Hook MakeNodeValidationHook(Hook::Validator validate);

// Returns a hook that calls `mutate` on UPDATE of nodes/status. Denials become warnings. Every kubelet sends
// these updates, so only opt-in plugins use this hook.
Hook MakeNodeStatusMutationHook(Hook::Mutator mutate);

}  // namespace usher
