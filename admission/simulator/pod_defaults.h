#pragma once

#include <string>
#include <vector>

#include "admission/plugin_context.h"

namespace usher {

// The defaults that the API server applies to a new pod before the webhooks and after each patch, as far as
// rules read them: requests, schedulerName, LimitRange defaults, priority and overhead.
class PodDefaults {
 public:
  explicit PodDefaults(StoreRegistry& stores);

  // Applies the defaults to `pod`. Returns the classes that `pod` names but that do not exist, such as
  // `PriorityClass "high"`; the API server rejects such a pod.
  std::vector<std::string> Apply(ReviewContext& review, MutableValue pod) const;

 private:
  struct ContainerDefaults;
  struct Priority;
  struct Overhead;
  struct ContainerDefaultsStore;
  struct PriorityStore;
  struct OverheadStore;

  bool SetPriority(ReviewContext& review, MutableValue spec) const;
  bool SetOverhead(ReviewContext& review, MutableValue spec) const;

  const ContainerDefaultsStore& limit_ranges_;
  const PriorityStore& priority_classes_;
  const OverheadStore& runtime_classes_;
};

}  // namespace usher
