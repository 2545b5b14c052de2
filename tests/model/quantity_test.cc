#include "model/apimachinery/quantity.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace usher {
namespace {

std::string GenerateQuantityText() {
  const auto generate_digits = [](int64_t bound) {
    return std::to_string(*rc::gen::inRange<int64_t>(0, bound));
  };
  return *rc::gen::element<std::string>("", "-", "+") + generate_digits(1'000'000'000) +
         (*rc::gen::arbitrary<bool>() ? "." + generate_digits(100'000) : "") +
         *rc::gen::element<std::string>("", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi",
                                        "Ti", "Pi", "Ei", "e3", "E-4", "e+7");
}

RC_GTEST_PROP(Quantity, RoundTripsThroughString, ()) {
  const Quantity quantity = Quantity::Parse(GenerateQuantityText()).value();
  const Quantity reparsed = Quantity::Parse(quantity.ToString()).value();
  RC_ASSERT(reparsed == quantity);
  RC_ASSERT(Quantity::Parse(reparsed.ToString()) == reparsed);
}

RC_GTEST_PROP(Quantity, AddsAndComparesLikeIntegers, (int32_t a, int32_t b)) {
  RC_ASSERT((Quantity::FromMilli(a) + Quantity(b)).ToMilli() == a + (int64_t{b} * 1000));
  RC_ASSERT((Quantity::FromMilli(a) < Quantity(b)) == (a < int64_t{b} * 1000));
}

TEST(Quantity, FormatsInCanonicalForm) {
  const std::pair<const char*, const char*> cases[] = {
      {"1000", "1k"},   {"0.5", "500m"},      {"1.5Gi", "1536Mi"}, {"1.1Ki", "1126400m"},
      {"12e2", "1200"}, {"1.5e0", "1500e-3"}, {"0.1n", "1n"},      {"-0.1n", "-1n"},
      {"Ki", "0"},      {".", "0"},           {"0.5Ki", "512"},    {"9Ei", "9223372036854775807"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_EQ(Quantity::Parse(text).value().ToString(), expected) << text;
}

TEST(Quantity, RejectsInvalidTextAndOutOfRangeExponents) {
  for (const char* text : {"", "1K", "1e", "1 Gi", "1e1.5", "1e101", "1e-999999999"}) {
    EXPECT_FALSE(Quantity::Parse(text)) << text;
  }
}

TEST(Quantity, RoundsAwayFromZeroAndSaturates) {
  EXPECT_EQ(Quantity::Parse("1001u").value().ToMilli(), 2);
  EXPECT_EQ(Quantity::Parse("-1500m").value().ToUnits(), -2);
  EXPECT_EQ(Quantity::Parse("1e30").value().ToUnits(), INT64_MAX);
}

}  // namespace
}  // namespace usher
