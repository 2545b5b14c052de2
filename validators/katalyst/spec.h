#pragma once

// Helpers shared by the validators of Katalyst's custom resources.

#include "admission/hooks/spec_hooks.h"
#include "model/apimachinery/decode.h"

namespace usher::katalyst {

// Returns the fail-closed webhook for KatalystCustomConfigs and their targets.
Webhook MakeConfigWebhook();
// Returns the fail-closed webhook for the objects that users write for Katalyst's other controllers.
inline Webhook MakeControllerWebhook() { return MakeSpecWebhook("katalyst-controllers"); }
// Returns the fail-open webhook for objects that Katalyst generates, and for hooks that only warn.
inline Webhook MakeFailOpenWebhook() { return MakeFailOpenSpecWebhook("katalyst-lenient"); }

// Validates the spec of `object` against `schema`, and adds the violations to `findings`. An absent spec is
// treated as empty. Type mismatches are reported under `type_rule`.
void ValidateSpec(Value object, const Schema& schema, const Rule& type_rule, Findings& findings);
// Same as ValidateSpec, but redacts the value of each type mismatch, which may contain a password.
void ValidateSensitiveSpec(Value object, const Schema& schema, const Rule& type_rule, Findings& findings);
// Returns a validator that calls ValidateSpec with `schema` and `type_rule`.
Hook::Validator MakeSpecValidator(Schema schema, const Rule& type_rule);
// Returns a validator that requires spec.config and validates it against `config_schema`.
Hook::Validator MakeConfigValidator(const Schema& config_schema, const Rule& type_rule);

// Returns the schema of a targetRef.
Schema MakeWorkloadRefSchema();

// Returns the namespace of the request of `review`, with the name of `object`.
ObjectId GetRequestObjectId(const ReviewContext& review, Value object);

}  // namespace usher::katalyst
