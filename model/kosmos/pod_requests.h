#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "model/kosmos/amounts.h"

namespace usher::kosmos {

// Whether usher manages the resources of a PodScale's container, or the reason that it does not.
enum class TrackingState : uint8_t {
  kTracked,
  kNoPod,
  kUnscheduled,
  kNoNode,
  kFinished,
  kPodLevelResources,  // The API server rejects a resize of such a pod.
  kNotGuaranteed,      // Setting request = limit could change the pod's QoS class.
};

struct ContainerRequests {
  Amounts amounts;
  PerResource<bool> requires_restart;  // The resource's resizePolicy is RestartContainer.
};

// The resource requests of a pod. One instance is cached for every pod in the cluster, so the data is packed
// into a single allocation of a few dozen bytes.
class PodRequests {
 public:
  explicit PodRequests(Value pod);

  // Returns the state that the pod would have on a node that exists.
  TrackingState GetState() const { return state_; }
  // Returns "" if the pod is not scheduled.
  std::string_view GetNodeName() const;
  // Returns the requests that the scheduler reserves for the pod.
  Amounts GetEffectiveRequests() const;
  // Returns the requests of the started pod: its containers, sidecars and overhead.
  PerResource<Int128> GetRunningRequests() const;
  // Returns the requests of `container`, or nullopt if spec.containers has no container of that name.
  std::optional<ContainerRequests> FindContainerRequests(std::string_view container) const;
  std::vector<std::string_view> GetContainerNames() const;

  bool IsSameAs(const PodRequests& other) const {
    return state_ == other.state_ && GetBytes() == other.GetBytes();
  }

 private:
  std::string_view GetBytes() const { return {bytes_.get(), size_}; }

  // Node name, effective requests, sidecars plus overhead, then each container's name, requests and
  // resize policy.
  std::unique_ptr<char[]> bytes_;
  uint32_t size_ = 0;
  TrackingState state_;
};

}  // namespace usher::kosmos
