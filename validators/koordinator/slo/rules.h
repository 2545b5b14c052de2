#pragma once

#include "model/apimachinery/finding.h"

namespace usher::koordinator::slo {

inline constexpr Rule kJson{
    "slo.json", Severity::kDeny,
    "A key of `slo-controller-config` is malformed; warns of unknown keys and fields"};
inline constexpr Rule kRange{"slo.range", Severity::kDeny, "A number in an SLO strategy is out of range"};
inline constexpr Rule kEnum{"slo.enum", Severity::kDeny,
                            "An enum value is unknown; denied only for `metricMemoryCollectPolicy`"};
inline constexpr Rule kPair{"slo.pair", Severity::kDeny,
                            "A merged lower bound is not below its upper bound; warns if one is missing"};
inline constexpr Rule kNet{"slo.net", Severity::kDeny,
                           "A bandwidth is malformed, or requests mix units or exceed the total"};
inline constexpr Rule kSelector{"slo.selector", Severity::kDeny,
                                "A node entry's selector is missing, empty or invalid"};
inline constexpr Rule kName{"slo.name", Severity::kDeny,
                            "With `--node-strategy-name-need-check`, an entry's name is empty or duplicated"};
inline constexpr Rule kOverlap{"slo.overlap", Severity::kDeny,
                               "The labels that one node entry selects also match another of the same key"};
inline constexpr Rule kNodeConflict{"slo.node-conflict", Severity::kDeny,
                                    "An existing node matches two entries of one key"};
inline constexpr Rule kRelabelledNode{
    "node.slo-conflict", Severity::kDeny,
    "A node's new labels match two entries of one key of `slo-controller-config`"};

}  // namespace usher::koordinator::slo
