#pragma once

#include <string>

#include "admission/plugin.h"

namespace usher {

// Returns a hook that calls `validate` on CREATE and UPDATE of the ConfigMap `namespace_name`/`name`. Its
// webhook is named `name`, fails closed, and is not called for an update that leaves `data` unchanged.
Hook MakeConfigMapHook(const std::string& namespace_name, const std::string& name, Hook::Validator validate);

inline FieldPath MakeConfigMapKeyPath(std::string_view key) { return FieldPath("data").Key(key); }

}  // namespace usher
