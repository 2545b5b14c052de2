#include "model/kosmos/amounts.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace usher::kosmos {

int64_t ReadAmount(Resource resource, Value quantity) {
  const Quantity parsed = Quantity::FromJsonOrZero(quantity);
  if (parsed.IsNegative()) return 0;
  return resource == Resource::kCpu ? parsed.ToMilli() : parsed.ToUnits();
}

Amounts ReadAmounts(Value resource_list) {
  return {.cpu = ReadAmount(Resource::kCpu, resource_list["cpu"]),
          .memory = ReadAmount(Resource::kMemory, resource_list["memory"])};
}

std::string FormatAmount(Resource resource, Int128 amount) {
  const auto clamped = static_cast<int64_t>(std::clamp<Int128>(amount, -INT64_MAX, INT64_MAX));
  return (resource == Resource::kCpu ? Quantity::FromMilli(clamped)
                                     : Quantity(clamped, Quantity::Format::kBinary))
      .ToString();
}

std::string FormatAmounts(const Amounts& amounts) {
  std::vector<std::string> parts;
  for (const Resource resource : kResources) {
    if (amounts[resource] == 0) continue;
    parts.push_back(std::string(GetResourceName(resource)) + " " + FormatAmount(resource, amounts[resource]));
  }
  return parts.empty() ? "nothing" : JoinStrings(parts, ", ");
}

}  // namespace usher::kosmos
