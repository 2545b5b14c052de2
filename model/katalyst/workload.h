#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/apimachinery/selector.h"
#include "model/kubernetes/pod.h"

namespace usher::katalyst {

// A targetRef, or an entry of ownerReferences.
struct WorkloadRef {
  explicit WorkloadRef(Value reference);

  bool IsReferenceTo(std::string_view target_kind, std::string_view target_name) const {
    return name == target_name && kind == target_kind;
  }
  bool operator==(const WorkloadRef&) const = default;

  std::string api_version;
  std::string kind;
  std::string name;
};

struct Workload {
  explicit Workload(Value object);

  bool IsSameAs(const Workload& other) const { return *this == other; }
  bool operator==(const Workload&) const = default;

  std::vector<WorkloadRef> owners;
  bool enables_vpa;
  std::optional<std::string> vpa_name;
  bool enables_spd;
  std::optional<Selector> selector;  // Set only if `enables_spd` is true.
};

// The recommended requests and limits of one container, indexed like kResources.
struct Recommendation {
  static constexpr std::array<std::string_view, 2> kResources = {kCpu, kMemory};
  using Quantities = std::array<std::optional<Quantity>, kResources.size()>;

  // Throws std::invalid_argument if a cpu or memory value in either list is not a quantity.
  Recommendation(Value request_list, Value limit_list);

  Quantities requests;
  Quantities limits;
};

// A parsed KatalystVerticalPodAutoscaler.
struct Vpa {
  using RecommendationMap = std::map<std::string, Recommendation, std::less<>>;

  explicit Vpa(Value object);

  // Returns the recommendation for `container` of `pod`, or else the default for `container`, or nullptr.
  const Recommendation* FindRecommendation(std::string_view pod, std::string_view container) const;

  WorkloadRef target;
  bool resizes_new_pods;
  RecommendationMap default_recommendations;
  std::map<std::string, RecommendationMap, std::less<>> pod_recommendations;
};

// A parsed ServiceProfileDescriptor.
struct Spd {
  explicit Spd(Value object) : target(object["spec"]["targetRef"]) {}

  bool IsSameAs(const Spd& other) const { return target == other.target; }

  WorkloadRef target;
};

}  // namespace usher::katalyst
