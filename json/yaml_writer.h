#pragma once

#include <string>
#include <string_view>

#include "json/value.h"

namespace usher {

// Returns whether `value` is a scalar or an empty container, which is written on the line of its key.
inline bool IsYamlLeaf(Value value) { return value.empty(); }
// Return single-line YAML without control characters. Strings are quoted if any parser could misread them.
std::string FormatYamlLeaf(Value leaf);
std::string FormatYamlString(std::string_view text);

// Returns `value` as block-style YAML with a trailing newline.
std::string ToYaml(Value value);

}  // namespace usher
