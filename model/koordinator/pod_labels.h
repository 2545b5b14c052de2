#pragma once

#include <string_view>

#include "model/koordinator/classes.h"

namespace usher::koordinator {

// Overrides spec.schedulerName.
inline constexpr std::string_view kSchedulerNameLabel = "scheduling.koordinator.sh/scheduler-name";

// The labels that Koordinator v1.8 reads from a pod.
inline constexpr std::string_view kPodLabelKeys[] = {
    kQosLabel,
    kPriorityClassLabel,
    kPriorityLabel,
    kSchedulerNameLabel,
    "koordinator.sh/core-sched-group-id",
    "koordinator.sh/core-sched-policy",
    "koordinator.sh/eviction-enabled",
    "koordinator.sh/gpu-isolation-provider",
    "pod.koordinator.sh/is-pre-allocatable",
    "pod.koordinator.sh/mutating-update",
    "pod.koordinator.sh/skip-enhanced-validation",
    "pod-group.scheduling.sigs.k8s.io",
    "pod-group.scheduling.sigs.k8s.io/min-available",
    "pod-group.scheduling.sigs.k8s.io/name",
    "quota.scheduling.koordinator.sh/name",
    "quota.scheduling.koordinator.sh/preemptible",
    "scheduling.koordinator.sh/disable-preemptible",
    "scheduling.koordinator.sh/operating-mode",
    "scheduling.koordinator.sh/pre-allocation-required",
    "scheduling.koordinator.sh/preemption-policy",
    "scheduling.koordinator.sh/reservation-ignored",
    "scheduling.koordinator.sh/reservation-order",
};

}  // namespace usher::koordinator
