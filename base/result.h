#pragma once

#include <expected>
#include <stdexcept>
#include <string>
#include <utility>

namespace usher {

// Invalid input is returned as an error message for the user. Exceptions are for I/O and broken invariants.
template <class T>
using Result = std::expected<T, std::string>;
using Status = Result<void>;
using Error = std::unexpected<std::string>;

// Returns the value of `result`, or throws std::runtime_error with its message, which value() would lose.
template <class T>
T ValueOrThrow(Result<T> result) {
  if (!result) throw std::runtime_error(result.error());
  return *std::move(result);
}

}  // namespace usher
