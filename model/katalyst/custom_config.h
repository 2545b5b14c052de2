#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/timestamp.h"
#include "model/katalyst/node_set.h"

namespace usher::katalyst {

struct TargetType {
  // Returns "resource.version.group", the form that kubectl accepts.
  std::string ToString() const { return resource + "." + version + "." + group; }
  bool operator==(const TargetType&) const = default;

  std::string group;
  std::string version;
  std::string resource;
};

struct CustomConfig {
  explicit CustomConfig(Value object);

  // Returns the label keys that selectors with `priority` may use, or nullptr if `priority` is not listed.
  const std::set<std::string>* FindAllowedKeys(int64_t priority) const;

  TargetType target_type;
  std::map<int64_t, std::set<std::string>> allowed_keys;
  bool being_deleted;
};

// The node selection of an object whose kind a KatalystCustomConfig names as its targetType. The rest of the
// spec and the annotations are not stored, because they may contain passwords.
struct ConfigTarget {
  explicit ConfigTarget(Value object);

  bool IsGlobal() const { return selector.empty() && node_names.empty(); }
  bool HasExpired(std::chrono::system_clock::time_point now) const;
  bool IsActive(std::chrono::system_clock::time_point now) const {
    return !being_deleted && !HasExpired(now);
  }

  std::string selector;
  std::optional<NodeSet> nodes;  // nullopt if `selector` is empty or malformed.
  int64_t priority;
  std::vector<std::string> node_names;
  std::optional<std::chrono::nanoseconds> lifetime;  // Zero if lastDuration is malformed, as in Katalyst.
  std::optional<Timestamp> creation_time;            // Set only if `lifetime` is set.
  bool being_deleted;
};

}  // namespace usher::katalyst
