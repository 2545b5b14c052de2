#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "json/document.h"
#include "json/field_path.h"

namespace usher {

inline constexpr size_t kMaxYamlDepth = 200;

// The line numbers of a value and its descendants in the source file.
struct SourceLines {
  // Returns the line of `path`, or of its nearest ancestor that is present in the file.
  size_t FindLine(const FieldPath& path) const;

  size_t line = 0;                                           // 0 if unknown.
  std::map<std::string, SourceLines, std::less<>> children;  // By key, or by decimal index.
};

// Returns the non-empty documents of the YAML stream `text`, or an error with a line number. Like kubectl, it
// supports YAML 1.1 scalars, anchors, `<<` and a byte order mark, and keeps the last of duplicate keys.
Result<std::vector<Document>> ParseYaml(std::string_view text);

struct LocatedDocument {
  Document document;
  SourceLines lines;
};
// Like ParseYaml, but records line numbers from `first_line`, and rejects the syntax that kubectl rejects.
Result<std::vector<LocatedDocument>> ParseYamlWithLines(std::string_view text, size_t first_line = 1);
std::vector<Document> DropSourceLines(std::vector<LocatedDocument> documents);

struct FirstYamlDocument {
  Document document;                  // Null if the first document is missing or empty.
  bool has_trailing_content = false;  // More content follows, which may be invalid YAML.
};
// Parses the first document of `text` as Kubernetes components parse their configuration: a duplicate key is
// an error, even if it comes from `<<`.
Result<FirstYamlDocument> ParseStrictYaml(std::string_view text);

// Assigns to `out` the value that kubectl decodes from the unquoted scalar `text`: `yes` is true, `010` is 8
// and `1.0` is 1. Returns an error for infinity and NaN.
Status ResolvePlainScalar(std::string_view text, MutableValue out);

}  // namespace usher
