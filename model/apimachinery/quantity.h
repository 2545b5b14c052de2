#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/int128.h"
#include "json/value.h"

namespace usher {

// A Kubernetes resource quantity: a decimal number and its suffix format. Exact to 1n and to 36 significant
// digits (2^63 with nine decimals has 28); further digits round away from zero.
class Quantity {
 public:
  enum class Format : uint8_t { kDecimal, kBinary, kExponent };

  constexpr Quantity() = default;
  explicit constexpr Quantity(int64_t units, Format format = Format::kDecimal)
      : digits_(units), format_(format) {}
  static Quantity FromMilli(int64_t milli_units, Format format = Format::kDecimal) {
    return {milli_units, -3, format};
  }

  // Returns nullopt if `text` is not a quantity, or if its exponent is outside ±100.
  static std::optional<Quantity> Parse(std::string_view text);
  // Parses a string (ignoring surrounding whitespace), a number, or null as zero. Otherwise returns nullopt.
  static std::optional<Quantity> FromJson(Value value);
  static Quantity FromJsonOrZero(Value value) { return FromJson(value).value_or(Quantity()); }

  // Returns Kubernetes' canonical form.
  std::string ToString() const;

  Format GetFormat() const { return format_; }
  bool IsZero() const { return digits_ == 0; }
  bool IsNegative() const { return digits_ < 0; }
  bool IsInteger() const;

  // Return the value in units or milli-units, rounded away from zero and clamped to ±(2^63-1).
  int64_t ToUnits() const { return ToScaledInteger(0); }
  int64_t ToMilli() const { return ToScaledInteger(3); }
  // Returns the value × 1000, rounded away from zero, as a decimal quantity: 1.5 becomes 1500.
  Quantity ToMilliQuantity() const;

  // The sum has the format of its first non-zero operand.
  Quantity& operator+=(const Quantity& other);
  friend Quantity operator+(Quantity a, const Quantity& b) { return a += b; }

  // Compares by value, ignoring the format.
  std::strong_ordering operator<=>(const Quantity& other) const;
  bool operator==(const Quantity& other) const { return std::is_eq(*this <=> other); }

 private:
  Quantity(Int128 digits, int exponent, Format format)
      : digits_(digits), exponent_(exponent), format_(format) {}
  int64_t ToScaledInteger(int power) const;

  Int128 digits_ = 0;  // The value is digits_ × 10^exponent_.
  int exponent_ = 0;
  Format format_ = Format::kDecimal;
};

}  // namespace usher
