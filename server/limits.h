#pragma once

#include <chrono>
#include <cstddef>

namespace usher {

// Longer than the API server's idle timeout of 90 s, because it does not retry on a connection that usher
// closed.
inline constexpr std::chrono::seconds kIdleTimeout{120};
// Applies separately to the handshake, the request body and the response.
inline constexpr std::chrono::seconds kTransferTimeout{10};
inline constexpr std::chrono::seconds kBudgetTimeout{3};
inline constexpr std::chrono::seconds kLingerTimeout{2};

// Bodies have three size classes with separate budgets, so that large bodies cannot starve smaller ones. The
// connection limit bounds the memory of small bodies.
inline constexpr size_t kSmallBodyBytes = size_t{64} << 10;
inline constexpr size_t kMediumBodyBytes = size_t{1} << 20;
inline constexpr size_t kMediumBudgetBytes = size_t{16} << 20;
// Also the budget for large bodies. The API server escapes `<` to six bytes, so the update of a 3 MiB object
// can send 36 MiB.
inline constexpr size_t kLargeBodyBytes = size_t{40} << 20;

// The prefix of an oversized body that is read to identify its request.
inline constexpr size_t kBodyPrefixBytes = size_t{16} << 10;
inline constexpr std::chrono::seconds kBodyPrefixTimeout{2};

// The memory limit of a review, excluding its body: on any thread, and in ThreadPool::kLargeRequest after
// exceeding the first limit. The second limit suffices to parse the largest body.
inline constexpr size_t kSmallReviewBytes = size_t{2} << 20;
inline constexpr size_t kLargeReviewBytes = size_t{84} << 20;

}  // namespace usher
