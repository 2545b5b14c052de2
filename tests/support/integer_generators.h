#pragma once

#include <cstdint>
#include <limits>

#include <rapidcheck.h>

namespace usher::test {

inline constexpr int64_t kMaxInt64 = std::numeric_limits<int64_t>::max();

// Generates the upper bound for one test input. Small bounds exercise rounding and ties, large ones overflow.
inline int64_t GenerateMagnitude() {
  return *rc::gen::element<int64_t>(12, 4000, int64_t{1} << 36, kMaxInt64);
}

// Generates an integer from `min` to `max` inclusive, biased toward the two bounds.
inline int64_t GenerateInRange(int64_t min, int64_t max) {
  const auto uniform = rc::gen::resize(rc::kNominalSize, rc::gen::inRange<uint64_t>(min, uint64_t{1} + max));
  return *rc::gen::weightedOneOf<int64_t>(
      {{1, rc::gen::element(min, max)}, {6, rc::gen::cast<int64_t>(uniform)}});
}

}  // namespace usher::test
