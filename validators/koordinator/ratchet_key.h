#pragma once

#include "base/text.h"
#include "model/apimachinery/finding.h"

namespace usher::koordinator {

// Returns the unprinted value of a violation that involves several `parts`. An update is ratcheted only if it
// changes none of them.
inline InvalidValue MakeRatchetKey(std::initializer_list<std::string_view> parts) {
  return InvalidValue::MakeRedacted(Literal(JoinStrings(parts, "\n")).GetValue());
}

}  // namespace usher::koordinator
