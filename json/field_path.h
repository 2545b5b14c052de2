#pragma once

#include <string>
#include <string_view>

namespace usher {

// A path in Kubernetes notation, such as spec.containers[0].resources.limits[cpu], which can extend into JSON
// or YAML embedded in a string. Each segment copies the path, so hot paths build one only for a finding.
class FieldPath {
 public:
  FieldPath() = default;
  explicit FieldPath(std::string_view text) : text_(text) {}
  static FieldPath ForLabel(std::string_view key) { return FieldPath("metadata.labels").Key(key); }
  static FieldPath ForAnnotation(std::string_view key) { return FieldPath("metadata.annotations").Key(key); }

  FieldPath Child(std::string_view name) const { return WithSegment(text_.empty() ? "" : ".", name, ""); }
  FieldPath Key(std::string_view key) const { return WithSegment("[", key, "]"); }
  FieldPath Index(size_t index) const { return Key(std::to_string(index)); }

  const std::string& ToString() const { return text_; }
  // Returns the path with "[]" in place of each list index.
  std::string ToStringWithoutIndices() const;

 private:
  FieldPath WithSegment(std::string_view prefix, std::string_view segment, std::string_view suffix) const;

  std::string text_;
};

}  // namespace usher
