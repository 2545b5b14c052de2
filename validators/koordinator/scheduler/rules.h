#pragma once

#include "model/apimachinery/finding.h"

namespace usher::koordinator::scheduler {

inline constexpr Rule kSyntax{
    "scheduler.syntax", Severity::kDeny,
    "The scheduler's configuration is malformed or has a duplicate key; warns if it "
    "is absent, or followed by more documents"};
inline constexpr Rule kVersion{"scheduler.version", Severity::kDeny,
                               "The configuration's kind or version is unsupported; warns of a beta version"};
inline constexpr Rule kUnknownField{
    "scheduler.unknown-field", Severity::kDeny,
    "A field is unknown in the configuration's API version; warns of one newer than Koordinator 1.8"};
inline constexpr Rule kType{"scheduler.type", Severity::kDeny,
                            "A value of the configuration has the wrong type"};
inline constexpr Rule kArgsKind{"scheduler.args-kind", Severity::kDeny,
                                "A plugin's args have the wrong `kind` or `apiVersion`"};
inline constexpr Rule kDuplicate{"scheduler.duplicate", Severity::kDeny,
                                 "A plugin is listed twice, or a `schedulerName` is empty or duplicated"};
inline constexpr Rule kRange{"scheduler.range", Severity::kDeny,
                             "`parallelism`, `percentageOfNodesToScore` or a backoff is out of range"};
inline constexpr Rule kUnknownPlugin{"scheduler.unknown-plugin", Severity::kWarn,
                                     "A plugin is neither Kubernetes' nor Koordinator's"};

inline constexpr Rule kLoadFilterForced{"scheduler.load.filter-forced", Severity::kWarn,
                                        "A beta version ignores `filterExpiredNodeMetrics: false`"};
inline constexpr Rule kLoadExpiry{"scheduler.load.expiry", Severity::kDeny,
                                  "`nodeMetricExpirationSeconds` is not positive"};
inline constexpr Rule kLoadWeight{"scheduler.load.weight", Severity::kDeny,
                                  "A weight of LoadAwareScheduling is out of range"};
inline constexpr Rule kLoadThreshold{"scheduler.load.threshold", Severity::kDeny,
                                     "A usage threshold is outside 0 to 100; only warns for prod pods"};
inline constexpr Rule kLoadFactor{"scheduler.load.factor", Severity::kDeny,
                                  "A scaling factor is outside 1 to 100, or a weighted resource has none"};
inline constexpr Rule kLoadEstimator{"scheduler.load.estimator", Severity::kWarn,
                                     "`estimator` is not built into koord-scheduler"};
inline constexpr Rule kLoadAggregated{"scheduler.load.aggregated", Severity::kDeny,
                                      "A threshold, type or duration under `aggregated` is invalid"};
inline constexpr Rule kScoreType{"scheduler.score.type", Severity::kDeny,
                                 "A scoring strategy's `type` is missing or not implemented"};
inline constexpr Rule kScoreWeight{"scheduler.score.weight", Severity::kDeny,
                                   "A scoring weight is outside 1 to 100; warns if absent or unused"};
inline constexpr Rule kNumaBindPolicy{"scheduler.numa.bind-policy", Severity::kDeny,
                                      "`defaultCPUBindPolicy` is not empty, `FullPCPUs` or `SpreadByPCPUs`"};
inline constexpr Rule kReservationWorkers{"scheduler.reservation.workers", Severity::kWarn,
                                          "The Reservation controller has fewer than one worker"};
inline constexpr Rule kReservationCandidates{"scheduler.reservation.candidates", Severity::kDeny,
                                             "The preemption candidate count is out of range or zero"};
inline constexpr Rule kReservationSeconds{"scheduler.reservation.seconds", Severity::kDeny,
                                          "A period of the Reservation plugin is negative"};
inline constexpr Rule kReservationIgnored{"scheduler.reservation.ignored", Severity::kDeny,
                                          "An ignored resource or resource group is not an extended one"};
inline constexpr Rule kQuotaDuration{"scheduler.quota.duration", Severity::kDeny,
                                     "`delayEvictTime` or `revokePodInterval` is negative"};
inline constexpr Rule kQuotaMax{"scheduler.quota.max", Severity::kDeny,
                                "A maximum of the default or the system quota is negative"};
inline constexpr Rule kQuotaHook{"scheduler.quota.hook", Severity::kDeny,
                                 "A quota hook lacks a key; warns that any hook requires a custom build"};
inline constexpr Rule kGangRange{"scheduler.gang.range", Severity::kDeny,
                                 "Coscheduling's timeout is negative, or it has no worker"};
inline constexpr Rule kGangMatch{"scheduler.gang.match", Severity::kWarn, "`defaultMatchPolicy` is unknown"};
inline constexpr Rule kDeviceAllocator{"scheduler.device.allocator", Severity::kWarn,
                                       "DeviceShare's `allocator` is set, but unused"};

}  // namespace usher::koordinator::scheduler
