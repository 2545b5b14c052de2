#include "model/apimachinery/quantity.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

#include <fmt/format.h>

#include "base/text.h"

namespace usher {
namespace {

constexpr int kPrecision = 36;
constexpr int kNano = -9;
constexpr int kMaxExponent = 100;
constexpr Int128 kMaxInt64 = std::numeric_limits<int64_t>::max();
constexpr std::string_view kDecimalSuffixes = "num kMGTPE";
constexpr std::string_view kBinarySuffixes = "KMGTPE";

constexpr auto kPowersOfTen = [] {
  std::array<Int128, kPrecision + 2> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

Int128 Abs(Int128 n) { return n < 0 ? -n : n; }
int GetSign(Int128 n) { return static_cast<int>(n > 0) - static_cast<int>(n < 0); }

int CountDigits(Int128 n) {
  return static_cast<int>(std::ranges::upper_bound(kPowersOfTen, Abs(n)) - kPowersOfTen.begin());
}

// Returns n × 10^power, rounded away from zero. The caller ensures that the result does not overflow.
Int128 ShiftDecimal(Int128 n, int power) {
  if (n == 0) return 0;
  if (power >= 0) return n * kPowersOfTen[power];
  if (-power > kPrecision) return GetSign(n);
  const Int128 divisor = kPowersOfTen[-power];
  return (n / divisor) + GetSign(n % divisor);
}

struct Suffix {
  Quantity::Format format = Quantity::Format::kDecimal;
  int power = 0;  // Base 2 for Format::kBinary, else base 10.
};

std::optional<Suffix> ParseSuffix(std::string_view text) {
  if (text.empty()) return Suffix{};
  if (text.size() == 1) {
    const size_t index = kDecimalSuffixes.find(text[0]);
    if (index == std::string_view::npos || text[0] == ' ') return std::nullopt;
    return Suffix{.power = kNano + (3 * static_cast<int>(index))};
  }
  if (text.substr(1) == "i") {
    const size_t index = kBinarySuffixes.find(text[0]);
    if (index == std::string_view::npos) return std::nullopt;
    return Suffix{Quantity::Format::kBinary, 10 * (static_cast<int>(index) + 1)};
  }
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  const std::optional<int32_t> power = ParseInt32(text.substr(1));
  if (!power || *power < -kMaxExponent || *power > kMaxExponent) return std::nullopt;
  return Suffix{Quantity::Format::kExponent, *power};
}

std::string_view ConsumeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, IsDigit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

struct Decimal {
  Int128 digits = 0;
  int exponent = 0;
};

// Returns integer.fraction × 10^power.
Decimal ReadDecimal(std::string_view integer, std::string_view fraction, int power) {
  Decimal result{.exponent = power + static_cast<int>(integer.size())};
  bool is_inexact = false;
  for (const std::string_view part : {integer, fraction}) {
    for (const char digit : part) {
      if (result.exponent > kNano && result.digits < kPowersOfTen[kPrecision - 1]) {
        result.digits = (result.digits * 10) + (digit - '0');
        --result.exponent;
      } else {
        is_inexact |= digit != '0';
      }
    }
  }
  return {result.digits + (is_inexact ? 1 : 0), std::max(result.exponent, kNano)};
}

// Returns integer.fraction × 2^power, capped at 2^63-1 as in Kubernetes.
Decimal ReadBinary(std::string_view integer, std::string_view fraction, int power) {
  Int128 units = 0;
  for (const char digit : integer) units = std::min((units * 10) + (digit - '0'), kMaxInt64);
  units = std::min(units << power, kMaxInt64);
  if (fraction.empty() || units == kMaxInt64) return {units, 0};
  const Int128 nanos_per_unit = kPowersOfTen[-kNano] << power;
  Int128 nanos = 0;
  for (const char digit : std::views::reverse(fraction))
    nanos = ShiftDecimal(nanos + ((digit - '0') * nanos_per_unit), -1);
  return {std::min(ShiftDecimal(units, -kNano) + nanos, ShiftDecimal(kMaxInt64, -kNano)), kNano};
}

std::string FormatBinary(int64_t units) {
  size_t suffix_count = 0;
  for (; units % 1024 == 0; ++suffix_count) units /= 1024;
  std::string text = fmt::to_string(units);
  if (suffix_count > 0) text += {kBinarySuffixes[suffix_count - 1], 'i'};
  return text;
}

}  // namespace

std::optional<Quantity> Quantity::Parse(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const bool negative = text[0] == '-';
  if (negative || text[0] == '+') text.remove_prefix(1);
  const std::string_view integer = ConsumeDigits(text);
  if (text.starts_with('.')) text.remove_prefix(1);
  const std::string_view fraction = ConsumeDigits(text);
  const std::optional<Suffix> suffix = ParseSuffix(text);
  if (!suffix) return std::nullopt;
  const Decimal number = suffix->format == Format::kBinary ? ReadBinary(integer, fraction, suffix->power)
                                                           : ReadDecimal(integer, fraction, suffix->power);
  return Quantity(negative ? -number.digits : number.digits, number.exponent, suffix->format);
}

std::optional<Quantity> Quantity::FromJson(Value value) {
  if (value.IsString()) return Parse(TrimWhitespace(value.AsString()));
  if (value.IsNull()) return Quantity();
  return value.AsNumber() ? Parse(value.ToJson()) : std::nullopt;
}

std::string Quantity::ToString() const {
  if (IsZero()) return "0";
  if (format_ == Format::kBinary) {
    const int64_t units =
        exponent_ == 0 && Abs(digits_) <= kMaxInt64 ? static_cast<int64_t>(digits_) : ToUnits();
    if (Abs(units) >= 1024 && *this == Quantity(units)) return FormatBinary(units);
  }
  // Most values fit in 64 bits, which format several times faster than 128 bits.
  std::string text =
      Abs(digits_) <= kMaxInt64 ? fmt::to_string(static_cast<int64_t>(digits_)) : fmt::to_string(digits_);
  const size_t significant_count = text.find_last_not_of('0') + 1;
  const int exponent = exponent_ + static_cast<int>(text.size() - significant_count);
  const int max_exponent = format_ == Format::kExponent ? kMaxExponent - 1 : 18;
  const int printed_exponent = std::min(exponent - ((exponent - kNano) % 3), max_exponent);
  text.resize(significant_count + exponent - printed_exponent, '0');
  if (printed_exponent == 0) return text;
  if (format_ == Format::kExponent) return text + 'e' + std::to_string(printed_exponent);
  text += kDecimalSuffixes[(printed_exponent - kNano) / 3];
  return text;
}

bool Quantity::IsInteger() const { return exponent_ >= 0 || digits_ % kPowersOfTen[-exponent_] == 0; }

int64_t Quantity::ToScaledInteger(int power) const {
  power += exponent_;
  if (CountDigits(digits_) + power > kPrecision) return static_cast<int64_t>(GetSign(digits_) * kMaxInt64);
  return static_cast<int64_t>(std::clamp(ShiftDecimal(digits_, power), -kMaxInt64, kMaxInt64));
}

Quantity Quantity::ToMilliQuantity() const {
  const int exponent = exponent_ + 3;
  return {ShiftDecimal(digits_, std::min(exponent, 0)), std::max(exponent, 0), Format::kDecimal};
}

Quantity& Quantity::operator+=(const Quantity& other) {
  if (IsZero()) return *this = other;
  if (other.IsZero()) return *this;
  const int magnitude =
      std::max(CountDigits(digits_) + exponent_, CountDigits(other.digits_) + other.exponent_);
  const int exponent = std::max(std::min(exponent_, other.exponent_), magnitude - kPrecision);
  digits_ =
      ShiftDecimal(digits_, exponent_ - exponent) + ShiftDecimal(other.digits_, other.exponent_ - exponent);
  exponent_ = exponent;
  return *this;
}

std::strong_ordering Quantity::operator<=>(const Quantity& other) const {
  if (exponent_ == other.exponent_) return digits_ <=> other.digits_;
  const int sign = GetSign(digits_);
  if (sign != GetSign(other.digits_) || sign == 0) return sign <=> GetSign(other.digits_);
  const int magnitude = CountDigits(digits_) + exponent_;
  const int other_magnitude = CountDigits(other.digits_) + other.exponent_;
  if (magnitude != other_magnitude) return sign * magnitude <=> sign * other_magnitude;
  const int exponent = std::min(exponent_, other.exponent_);
  return ShiftDecimal(digits_, exponent_ - exponent) <=>
         ShiftDecimal(other.digits_, other.exponent_ - exponent);
}

}  // namespace usher
