#pragma once

// Hooks that validate the `spec` of a custom resource.

#include <string>

#include "admission/plugin.h"
#include "model/apimachinery/metadata.h"

namespace usher {

// Returns a fail-closed webhook that is not called for the updates that MakeSpecValidationHook skips, so that
// controllers can add and remove finalizers while usher is down.
Webhook MakeSpecWebhook(std::string name);
// Like MakeSpecWebhook, but fails open.
Webhook MakeFailOpenSpecWebhook(std::string name);

// Returns a hook that calls `validate` on CREATE and UPDATE of `resource`. It skips an update if `spec` is
// unchanged or the object is being deleted.
Hook MakeSpecValidationHook(Webhook webhook, const ApiResource& resource, Hook::Validator validate);

}  // namespace usher
