#pragma once

// The rules and checks for the labels, annotations and device requests that koord-scheduler reads from a pod.

#include <array>
#include <cstdint>

#include "validators/koordinator/annotations/pod_view.h"

namespace usher::koordinator::annotations {

inline constexpr Rule kQosValue{"qos.value", Severity::kWarn,
                                "A QoS or priority class is unknown, or an LSE pod will never be pinned"};
inline constexpr Rule kPriorityNumber{"priority.label", Severity::kWarn,
                                      "The label `koordinator.sh/priority` is not a 32-bit integer"};
inline constexpr Rule kResourceSpec{"resource-spec.syntax", Severity::kDeny,
                                    "The annotation `resource-spec` is malformed; warns if it has no effect"};
inline constexpr Rule kNumaSpec{"numa.spec", Severity::kDeny,
                                "The annotation `numa-topology-spec` is malformed or has an unknown policy"};
inline constexpr Rule kGangName{"gang.name", Severity::kWarn, "A pod has gang settings but no gang name"};
inline constexpr Rule kGangMin{"gang.min", Severity::kDeny,
                               "A gang's `min-available` is not an integer; warns if absent or not positive"};
inline constexpr Rule kGangGroups{
    "gang.groups", Severity::kDeny,
    "An entry of a gang's `groups` is not `namespace/name`; warns of a non-list, or a missing own gang"};
inline constexpr Rule kGangOptions{"gang.options", Severity::kWarn,
                                   "A gang's total, mode, match policy or waiting time is invalid"};
inline constexpr Rule kDeviceRequest{"device.request", Severity::kDeny,
                                     "A pod requests an unsupported combination or quantity of devices"};
inline constexpr Rule kDeviceHint{"device.hint", Severity::kDeny,
                                  "The annotation `device-allocate-hint` is malformed, or has an invalid "
                                  "selector or a null entry; warns of ignored values"};
inline constexpr Rule kDeviceJoint{
    "device.joint", Severity::kDeny,
    "The annotation `device-joint-allocate` is malformed; warns of ignored values"};
inline constexpr Rule kDevicePartition{
    "device.partition", Severity::kDeny,
    "The annotation `gpu-partition-spec` is malformed; warns of an unknown policy"};
inline constexpr Rule kDeviceAllocated{
    "device.allocated", Severity::kDeny,
    "The annotation `device-allocated` is malformed, or on any pod has a null item"};
inline constexpr Rule kReservationAffinity{
    "reservation.affinity", Severity::kDeny,
    "The annotation `reservation-affinity` is malformed or has an invalid term; warns if it matches nothing"};
inline constexpr Rule kReservationExact{"reservation.exact", Severity::kDeny,
                                        "The annotation `exact-match-reservation` is malformed"};
inline constexpr Rule kReservationMode{"reservation.mode", Severity::kWarn,
                                       "An operating mode is unknown, or a reservation pod has no owner"};
inline constexpr Rule kReservationOrder{"reservation.order", Severity::kWarn,
                                        "The label `reservation-order` is not a 64-bit integer"};
inline constexpr Rule kEvictionCost{"eviction.cost", Severity::kWarn,
                                    "The annotation `eviction-cost` is not a canonical 32-bit integer"};

inline constexpr std::string_view kGangNameAnnotation = "gang.scheduling.koordinator.sh/name";
inline constexpr std::string_view kGangMinAnnotation = "gang.scheduling.koordinator.sh/min-available";
inline constexpr std::string_view kOwnersAnnotation = "scheduling.koordinator.sh/reservation-owners";

// The labels and annotations of a pod that Koordinator's scheduler and descheduler read.
struct SchedulingMetadata {
  // Labels.
  Value qos, priority_class, priority;
  Value pod_group, gang_name_label, gang_min_label;
  Value operating_mode, reservation_order;
  // Annotations.
  Value resource_spec, numa_spec, eviction_cost;
  Value gang_name, gang_min, gang_groups, gang_total, gang_mode, gang_match, gang_match_alias, gang_wait;
  Value device_hint, device_joint, gpu_partition, replace_resources;
  Value reservation_affinity, reservation_exact, reservation_owners;
};

// A pod's total requests for the devices that koord-scheduler allocates. A request of zero counts as absent.
class DeviceRequests {
 public:
  // `has_replacements` is whether `pod` has the annotation `replace-resources`.
  DeviceRequests(Value pod, bool has_replacements);

  bool empty() const { return requested_mask_ == 0; }
  // Returns whether the pod requests a device of `type`: "gpu", "rdma" or "fpga".
  bool HasType(std::string_view type) const;
  // Adds to `findings` each combination or quantity that koord-scheduler cannot allocate.
  void Validate(const PodView& view, const Settings& settings, Findings& findings) const;

  static constexpr size_t kResourceCount = 13;

 private:
  uint32_t requested_mask_ = 0;  // One bit for each resource.
  std::array<int64_t, kResourceCount> counts_{};
};

// Returns a string schema that warns under `rule` of anything but `values`.
inline Schema MakeWarningEnumSchema(std::vector<std::string_view> values, const Rule& rule) {
  return Schema::MakeString().WithEnum(std::move(values), rule, Severity::kWarn);
}

// Each function adds the violations of `view` to `findings`, with the severity for a pod that koord-scheduler
// has yet to bind. The caller lowers the severity for any other pod.
void ValidateClassLabels(const PodView& view, const SchedulingMetadata& metadata, Findings& findings);
void ValidateResourceSpec(const PodView& view, const SchedulingMetadata& metadata, Findings& findings);
void ValidateNumaSpec(const PodView& view, Value annotation, Findings& findings);
void ValidateEvictionCost(const PodView& view, Value annotation, Findings& findings);
void ValidateGang(const PodView& view, const SchedulingMetadata& metadata, Findings& findings);
void ValidateDeviceHints(const PodView& view, const SchedulingMetadata& metadata,
                         const DeviceRequests& devices, Findings& findings);
void ValidateReservationUse(const PodView& view, const SchedulingMetadata& metadata, Findings& findings);

// Adds the violations of the annotation `device-allocated` to `findings`. A null item is denied on any pod.
void ValidateDeviceAllocation(const PodView& view, const Settings& settings, Findings& findings);

}  // namespace usher::koordinator::annotations
