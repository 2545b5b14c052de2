#pragma once

// Pod webhooks fail open, and exclude usher's own namespace and kube-system.

#include "admission/plugin.h"

namespace usher {

inline constexpr std::string_view kPodWebhookName = "pods";

Webhook MakePodWebhook(const Settings& settings);

// Returns whether `request` is a kubelet's write of a mirror pod, whose static pod runs regardless of
// admission.
bool IsMirrorPodWrite(const Request& request);

// Returns a hook that calls `mutate` on CREATE, except for mirror pods.
Hook MakePodMutationHook(const Settings& settings, Hook::Mutator mutate);

// Returns a hook that calls `validate`. Denials of a mirror pod become warnings, as the static pod runs
// anyway.
Hook MakePodValidationHook(const Settings& settings, Operations operations, Hook::Validator validate);
// Like MakePodValidationHook, but also denies mirror pods; for violations that affect other pods.
Hook MakeStrictPodValidationHook(const Settings& settings, Operations operations, Hook::Validator validate);

}  // namespace usher
