#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/apimachinery/quantity.h"

namespace usher::kosmos {

enum class Resource : uint8_t { kCpu, kMemory };
inline constexpr Resource kResources[] = {Resource::kCpu, Resource::kMemory};

constexpr std::string_view GetResourceName(Resource resource) {
  return resource == Resource::kCpu ? "cpu" : "memory";
}

template <class T>
struct PerResource {
  T& operator[](Resource resource) { return resource == Resource::kCpu ? cpu : memory; }
  const T& operator[](Resource resource) const { return resource == Resource::kCpu ? cpu : memory; }
  bool operator==(const PerResource&) const = default;

  T cpu{};
  T memory{};
};

// Integer quantities in millicores and bytes. Zero means absent.
using Amounts = PerResource<int64_t>;

// Returns `quantity` in millicores or bytes, rounded up, at most 2^63-1; or 0 if it is negative or malformed.
int64_t ReadAmount(Resource resource, Value quantity);
Amounts ReadAmounts(Value resource_list);

// Returns `amount`, clamped to ±(2^63-1), as a canonical quantity such as "1500m" or "3Gi".
std::string FormatAmount(Resource resource, Int128 amount);
// Returns the non-zero `amounts` in the form "cpu 1500m, memory 3Gi".
std::string FormatAmounts(const Amounts& amounts);

}  // namespace usher::kosmos
