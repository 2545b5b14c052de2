#pragma once

#include <string_view>
#include <vector>

#include "json/yaml.h"

namespace usher {

// Returns the API objects in the YAML or JSON `text`, with lists replaced by their items as kubectl does.
// Returns an error for invalid syntax, a nested list, or an object without kind or apiVersion.
Result<std::vector<Document>> ParseManifests(std::string_view text);
// Like ParseManifests, with the line numbers of each object.
Result<std::vector<LocatedDocument>> ParseManifestsWithLines(std::string_view text);

}  // namespace usher
