#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/apimachinery/selector.h"
#include "model/kubernetes/pod.h"

namespace usher {

// The defaults and constraints of a LimitRange for cpu and memory.
struct LimitRange {
  struct Constraints {
    std::optional<Quantity> min;
    std::optional<Quantity> max;
    std::optional<Quantity> max_ratio;
  };
  struct Bounds {
    // Returns the container default for `field_name`, which is kRequests or kLimits. The API server applies
    // the defaults again after a webhook changes the pod.
    const std::optional<Quantity>& GetDefault(std::string_view field_name) const {
      return field_name == kLimits ? default_limit : default_request;
    }
    // Describes the constraints that a zero or absent quantity violates, or returns "".
    std::string DescribeNonZeroConstraints() const;
    // Describes the first constraint that `pod` violates, or returns "".
    std::string FindViolation(Value pod) const;

    std::string_view resource;
    std::optional<Quantity> default_request;
    std::optional<Quantity> default_limit;
    Constraints per_container;
    Constraints per_pod;
  };

  explicit LimitRange(Value object);

  const Bounds& GetBounds(std::string_view resource) const {
    return resource_bounds[resource == kCpu ? 0 : 1];
  }

  std::array<Bounds, 2> resource_bounds{{{.resource = kCpu}, {.resource = kMemory}}};
};

// The annotation in which the API server lists the defaults that it applied. If it applied those of several
// LimitRanges, the annotation lists only those of the last one.
inline constexpr std::string_view kLimitRangerAnnotation = "kubernetes.io/limit-ranger";

// The parsed kLimitRangerAnnotation of a pod, whose document must outlive this object.
class AppliedDefaults {
 public:
  explicit AppliedDefaults(Value pod);

  bool empty() const { return entries_.empty(); }
  bool Contains(std::string_view container_name, std::string_view field_name,
                std::string_view resource) const {
    return entries_.contains({container_name, field_name, resource});
  }

 private:
  std::set<std::array<std::string_view, 3>> entries_;
};

class ResourceQuota {
 public:
  explicit ResourceQuota(Value object);

  // Returns the first cpu or memory resource that `pod` is charged to, such as "requests.cpu", or "".
  std::string_view FindChargedResource(Value pod) const;
  // Returns the first such resource that a container of `pod` omits, for which the quota rejects it, or "".
  std::string_view FindOmittedResource(Value pod) const;
  // Returns whether the quota would allow no pod like `pod` in the BestEffort class.
  bool ForbidsBestEffort(Value pod) const;

 private:
  bool MatchesScopes(Value pod, KubeQos qos) const;

  std::vector<std::string_view> charged_resources_;
  bool allows_no_pods_ = false;
  std::vector<Requirement> scopes_;
};

}  // namespace usher
