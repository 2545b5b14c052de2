#pragma once

#include <string>
#include <vector>

#include "json/value.h"

namespace usher {

// Returns the RFC 6902 patch from the parsed state of `edited` to its current state, or "" if they are equal.
// A fully rewritten container is one operation, because the API server's cost grows with the operation count.
std::string BuildJsonPatch(Value edited);

struct Edit {
  std::string pointer;  // RFC 6901.
  Value value;          // Absent for a removal.
  EditAuthor author;
};

// Returns the individual edits of `edited`, each with its author.
std::vector<Edit> ListEdits(Value edited);

}  // namespace usher
