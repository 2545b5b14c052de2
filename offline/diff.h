#pragma once

#include <string>
#include <vector>

#include "json/value.h"

namespace usher {

struct DiffLine {
  enum class Kind : char { kContext = ' ', kRemoved = '-', kAdded = '+' };

  Kind kind;
  std::string text;   // Indented YAML.
  EditAuthor author;  // The plugin that added the value, if recorded. Valid as long as the `after` document.
  bool is_leaf = false;
};

// Returns the differences between the objects `before` and `after`, with the enclosing keys and item names as
// context lines, and with secret values redacted. Returns no lines if the objects are equal.
std::vector<DiffLine> ComputeDiff(Value before, Value after);

// Returns the added and removed leaf values as one truncated line, omitting usher's internal annotations.
std::string SummarizeDiff(Value before, Value after);

}  // namespace usher
