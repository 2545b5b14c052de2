#pragma once

// JSON that users write inside annotations and ConfigMaps.

#include <string>
#include <string_view>

#include "json/document.h"

namespace usher {

// Like Document::Parse, but a syntax error has its line and column, and a number that overflows a double is
// parsed as an infinity, because Go rejects such a number only when it decodes it into a field.
Result<Document> ParseEmbeddedJson(std::string_view json);

// Returns `value`, which ParseEmbeddedJson parsed from `source`, as compact JSON. Each infinity is written as
// in `source`; edits must not have added, removed or reordered infinities.
std::string SerializeEmbeddedJson(Value value, std::string_view source);

}  // namespace usher
