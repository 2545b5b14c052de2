// Passes each input to all the parsers of short strings.

#include <stdexcept>

#include "base/base64.h"
#include "base/duration.h"
#include "base/go_scalars.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/url.h"
#include "model/apimachinery/int_or_string.h"
#include "model/apimachinery/quantity.h"
#include "model/apimachinery/selector.h"
#include "model/katalyst/resources.h"
#include "model/kubernetes/cpu_set.h"
#include "model/kubernetes/resource_list.h"
#include "server/http_server.h"
#include "tests/fuzz/fuzzing.h"

namespace usher::fuzz {
namespace {

void FuzzQuantity(std::string_view input) {
  const std::optional<Quantity> quantity = Quantity::Parse(input);
  if (!quantity) return;
  const Quantity doubled = *quantity + *quantity;
  CheckInvariant(doubled.IsNegative() == quantity->IsNegative(), "doubling keeps the sign");
  CheckInvariant(quantity->IsZero() == (quantity->ToMilli() == 0), "rounding is away from zero");
  CheckInvariant(!quantity->ToString().empty(), "every quantity can be formatted");
}

void FuzzBase64(std::string_view input) {
  DecodeBase64(input);
  const std::string encoded = EncodeBase64(input);
  CheckInvariant(DecodeBase64(encoded) == input, "base64 round-trips");
}

template <class Parse>
void FuzzFlagValue(const Parse& parse, std::string_view input) {
  try {
    parse(input);
  } catch (const std::invalid_argument& error) {
    CheckInvariant(*error.what() != '\0', "the error has a message");
  }
}

}  // namespace

void FuzzInput(std::string_view input) {
  FuzzQuantity(input);
  FuzzBase64(input);
  ParseDuration(input);
  ParseTimestamp(input);
  ParseFloat(input);
  ParseBool(input);
  ParseInt64(input);
  ParsePercent(input);
  ResourceList::Parse(input);
  if (const auto cpus = ParseCpuSet(input); !cpus)
    CheckInvariant(!cpus.error().empty(), "the error has a message");
  if (const auto selector = Selector::Parse(input); selector) selector->Matches(Value());
  CheckInvariant(!EscapeControlCharacters(input).contains('\n'), "escaped text has no newline");
  FuzzFlagValue(HttpsUrl::ParseUrl, input);
  FuzzFlagValue(ListenAddress::Parse, input);
  FuzzFlagValue(katalyst::ParseWorkloadKind, input);
}

}  // namespace usher::fuzz
