#pragma once

#include <string_view>

#include "model/katalyst/names.h"
#include "model/koordinator/names.h"
#include "model/kubernetes/pod.h"

namespace usher {

// The two resources that replace native cpu and memory in a translated pod. `cpu` counts millicores.
struct Tier {
  // `native_name` is kCpu or kMemory.
  std::string_view GetResourceName(std::string_view native_name) const {
    return native_name == kCpu ? cpu : memory;
  }
  // Returns `value`, a quantity of the resource that replaces `native_name`, in the native unit.
  static Quantity ToNativeQuantity(std::string_view native_name, Value value) {
    const Quantity quantity = Quantity::FromJsonOrZero(value);
    return native_name == kCpu ? Quantity::FromMilli(quantity.ToUnits()) : quantity;
  }

  std::string_view name;
  std::string_view cpu;
  std::string_view memory;
};

inline constexpr Tier kBatchTier{"batch", koordinator::kBatchCpu, koordinator::kBatchMemory};
inline constexpr Tier kMidTier{"mid", koordinator::kMidCpu, koordinator::kMidMemory};
inline constexpr Tier kReclaimedTier{"reclaimed", katalyst::kReclaimedMilliCpu, katalyst::kReclaimedMemory};
inline constexpr const Tier* kTiers[] = {&kBatchTier, &kMidTier, &kReclaimedTier};

}  // namespace usher
