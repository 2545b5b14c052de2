#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace usher {

// One item of a Linux CPU list: "a-b", or "n", for which `first` equals `last`.
struct CpuRange {
  // Kubernetes rejects a reversed range; Koordinator reads it as an empty set.
  bool IsReversed() const { return first > last; }
  bool operator==(const CpuRange&) const = default;

  int32_t first;
  int32_t last;
};

// The largest end of an "a-b" range that Koordinator accepts.
inline constexpr int32_t kKoordinatorMaxCpuId = 4096;

// Parses `text`, such as "0-3,8", into its items in input order; they may overlap or be reversed. Returns an
// error for invalid syntax, or for an "a-b" item that ends above `max_range_end`; an "n" item is unbounded.
Result<std::vector<CpuRange>> ParseCpuSet(std::string_view text, int32_t max_range_end = INT32_MAX);

}  // namespace usher
