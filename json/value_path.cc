#include "json/value_path.h"

#include <iterator>

namespace usher {

FieldPath GetValuePath(Value root, Value value) {
  if (value.GetNode() == root.GetNode()) return {};
  const Value parent(value.GetNode()->parent);
  const FieldPath parent_path = GetValuePath(root, parent);
  if (parent.IsObject()) return parent_path.Child(value.GetKey());
  const ChildRange<Value> items = parent.GetItems();
  return parent_path.Index(std::ranges::distance(items.begin(), ChildIterator<Value>(value.GetNode())));
}

}  // namespace usher
