#pragma once

#include <compare>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "json/value.h"

namespace usher {

// Identifies the object that a user would edit or restart: an object, or its top-level controller.
struct Owner {
  static Owner FromObject(Value object);
  auto operator<=>(const Owner&) const = default;

  std::string namespace_name;
  std::string kind;
  std::string name;
};

// Maps each workload in the cluster to its controller.
class OwnerIndex {
 public:
  void AddWorkload(Value workload);
  // Returns the top-level controller of `object`, or `object` itself if it has no controller.
  Owner GetRootOwner(Value object) const;
  bool IsWorkload(const Owner& owner) const { return workloads_.contains(owner); }
  // Returns a shell command that recreates the pods of `owner`, by a rollout or else by deleting `pod_names`.
  // Returns "" if neither is possible.
  std::string FormatRestartCommand(const Owner& owner, std::span<const std::string> pod_names) const;

 private:
  struct Workload {
    std::optional<Owner> controller;
    bool supports_rollout;  // True if `kubectl rollout restart` replaces its pods.
  };

  std::map<Owner, Workload> workloads_;
};

}  // namespace usher
