#pragma once

// Each *_fuzzer.cc includes this header once and defines FuzzInput.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

namespace usher::fuzz {

void FuzzInput(std::string_view input);

inline void CheckInvariant(bool condition, std::string_view description) {
  if (condition) return;
  std::cerr << "invariant violated: " << description << '\n';
  std::abort();
}

}  // namespace usher::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  usher::fuzz::FuzzInput({reinterpret_cast<const char*>(data), size});
  return 0;
}
