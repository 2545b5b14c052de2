#pragma once

// Each violation of a selector is a finding of its own, so that an update of other terms is ratcheted.

#include "model/apimachinery/finding.h"
#include "model/apimachinery/selector.h"

namespace usher {

// Denies under `rule` the invalid key, value count and values of `requirement`, the term at `path`.
void ValidateSelectorTerm(const Requirement& requirement, const Rule& rule, const FieldPath& path,
                          Findings& findings);

// When the syntax of matchLabels is validated.
enum class MatchLabelsValidation {
  kAlways,
  kWithExpressions,  // Only if matchExpressions is not empty, as in Selector::FromJson.
};

// Denies under `rule` each violation in `selector`, the LabelSelector at `path`.
void ValidateSelectorTerms(Value selector, MatchLabelsValidation validation, const Rule& rule,
                           const FieldPath& path, Findings& findings);

}  // namespace usher
