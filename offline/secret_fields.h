#pragma once

#include <string_view>
#include <vector>

#include "json/value.h"

namespace usher {

// What reports print in place of a secret value. They are often written to CI logs.
inline constexpr std::string_view kRedactedText = "<redacted>";

// Returns whether `object` is a Secret or an AuthConfiguration, in which any field may hold a secret.
bool HasSecretKind(Value object);

// Returns the values below `root` that reports must not print: the contents of an embedded object of a secret
// kind, a field or environment variable that is named like a credential, and JSON text that contains either.
std::vector<Value> FindSecretFields(Value root);

// Replaces each value of FindSecretFields(root) with kRedactedText.
void RedactSecretFields(MutableValue root);

}  // namespace usher
