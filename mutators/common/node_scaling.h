#pragma once

// The arithmetic of Koordinator's node amplification and Katalyst's node overcommit.

#include <cmath>
#include <optional>

#include "model/apimachinery/quantity.h"

namespace usher {

enum class Precision { kMilli, kUnit };

// Returns `quantity` times `ratio` in double precision, truncated to `precision`: 3 × 1.15 is 3449m. Returns
// `quantity` if `ratio` is at most 1, and nullopt if the product is not finite or overflows int64.
inline std::optional<Quantity> ScaleQuantity(const Quantity& quantity, double ratio, Precision precision) {
  if (ratio <= 1) return quantity;
  const bool is_milli = precision == Precision::kMilli;
  // ToMilli and ToUnits saturate, so a `quantity` that is itself too large also fails the overflow check.
  const double product = static_cast<double>(is_milli ? quantity.ToMilli() : quantity.ToUnits()) * ratio;
  if (std::isnan(product) || std::abs(product) >= 0x1p63) return std::nullopt;
  const auto count = static_cast<int64_t>(product);
  return is_milli ? Quantity::FromMilli(count, quantity.GetFormat()) : Quantity(count, quantity.GetFormat());
}

// Returns the unscaled value of `incoming`, a quantity in a node status update. Most updates echo the scaled
// quantity, so the result is the annotation's `recorded` quantity if `incoming` equals `stored` or
// `scale(recorded)`. Any other `incoming` is the kubelet's report, and is returned as is.
template <class Scale>
Quantity GetUnscaledQuantity(const Quantity& incoming, std::optional<Quantity> stored,
                             std::optional<Quantity> recorded, const Scale& scale) {
  // The API server would reject a negative quantity, and with it every status update from the kubelet.
  if (!recorded || recorded->IsNegative()) return incoming;
  return incoming == stored || incoming == scale(*recorded) ? *recorded : incoming;
}

// Sets `field` to `quantity`, unless it already has that value in any format.
inline void SetQuantityIfChanged(MutableValue field, const Quantity& quantity) {
  if (Quantity::FromJson(field) != quantity) field.Assign(quantity.ToString());
}

}  // namespace usher
