#pragma once

#include <string_view>

#include "json/field_path.h"

namespace usher {

// A path that allocates only in ToFieldPath. Each segment points to its parent, which must outlive it.
class LazyFieldPath {
 public:
  explicit LazyFieldPath(const FieldPath& root) : root_(&root) {}

  LazyFieldPath Child(std::string_view name) const& { return {this, SegmentKind::kChild, name, 0}; }
  LazyFieldPath Key(std::string_view key) const& { return {this, SegmentKind::kKey, key, 0}; }
  LazyFieldPath Index(size_t index) const& { return {this, SegmentKind::kIndex, {}, index}; }

  FieldPath ToFieldPath() const {
    if (root_ != nullptr) return *root_;
    const FieldPath parent = parent_->ToFieldPath();
    if (kind_ == SegmentKind::kIndex) return parent.Index(index_);
    return kind_ == SegmentKind::kKey ? parent.Key(name_) : parent.Child(name_);
  }

 private:
  enum class SegmentKind { kChild, kKey, kIndex };

  LazyFieldPath(const LazyFieldPath* parent, SegmentKind kind, std::string_view name, size_t index)
      : parent_(parent), kind_(kind), name_(name), index_(index) {}

  const FieldPath* root_ = nullptr;
  const LazyFieldPath* parent_ = nullptr;
  SegmentKind kind_ = SegmentKind::kChild;
  std::string_view name_;
  size_t index_ = 0;
};

}  // namespace usher
