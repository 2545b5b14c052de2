#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/apimachinery/selector.h"
#include "model/kosmos/amounts.h"

namespace usher::kosmos {

inline constexpr std::string_view kNodeLabel = "system.autoscaler/node";

// The fields of a PodScale that usher writes.
struct ScaleStatus {
  bool operator==(const ScaleStatus&) const = default;

  Amounts capped;
  Amounts actual;
  std::optional<std::string> node_label;
};

struct PodScale {
  explicit PodScale(Value object);

  std::string_view GetNamespace() const { return std::string_view(pod_key).substr(0, pod_key.find('/')); }
  std::string_view GetPodName() const { return std::string_view(pod_key).substr(pod_key.find('/') + 1); }
  // Returns whether spec.namespace differs from the PodScale's namespace. Such a PodScale is ignored.
  bool IsCrossNamespace() const { return pod_namespace != GetNamespace(); }
  // `other` must be in the same namespace as this PodScale.
  bool HasSameContainer(const PodScale& other) const {
    return pod_key == other.pod_key && container == other.container && pod_namespace == other.pod_namespace;
  }

  // Both keys are "namespace/name" with the PodScale's namespace, regardless of spec.namespace.
  std::string pod_key;
  std::string sla_key;
  std::string pod_namespace;
  std::string container;
  Amounts desired;
  ScaleStatus stored_status;
  std::string uid;
  std::string resource_version;
};

// The defaultResources, minResources and maxResources of a ServiceLevelAgreement (SLA).
struct SlaBounds {
  bool operator==(const SlaBounds&) const = default;

  Amounts defaults;
  Amounts minimum;
  Amounts maximum;
};

// Parses `selector`, an SLA's spec.service.selector. Returns an error if it is absent or invalid.
Result<Selector> ReadServiceSelector(Value selector);

struct Service {
  explicit Service(Value object);

  bool MatchesPod(Value pod_labels) const {
    return !pod_selector.empty() && pod_selector.Matches(pod_labels);
  }

  Labels labels;
  Selector pod_selector;
};

struct Sla {
  explicit Sla(Value object);

  bool MatchesService(const Service& service) const { return selector && selector->Matches(service.labels); }
  bool operator==(const Sla&) const = default;
  bool IsSameAs(const Sla& other) const { return *this == other; }

  SlaBounds bounds;
  PerResource<std::string> default_quantities;  // Not rounded; empty where `bounds.defaults` is zero.
  std::optional<Selector> selector;             // nullopt if it is absent or invalid.
  std::string container;
};

struct NodeAllocatable {
  explicit NodeAllocatable(Value node) : allocatable(ReadAmounts(node["status"]["allocatable"])) {}

  bool IsSameAs(const NodeAllocatable& other) const { return allocatable == other.allocatable; }

  Amounts allocatable;
};

}  // namespace usher::kosmos
