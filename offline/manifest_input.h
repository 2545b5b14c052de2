#pragma once

#include <span>
#include <string>
#include <vector>

#include "json/yaml.h"

namespace usher {

// One input object and its source location.
struct Manifest {
  Value GetObject() const { return source.document.GetRoot(); }
  // Returns "file:line" of the field at `path`, or of the object if `path` is empty.
  std::string FormatLocation(const FieldPath& path = {}) const;

  std::string file;
  LocatedDocument source;
};

struct ManifestInput {
  std::vector<Manifest> manifests;
  std::vector<std::string> errors;  // For files and objects that are omitted from `manifests`.
};

// Reads `paths`: files, directories, or "-" for standard input. An object is an error if a field that rules
// depend on has a type that the API server could not decode.
ManifestInput ReadManifestInput(std::span<const std::string> paths);

}  // namespace usher
