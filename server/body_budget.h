#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include "server/limits.h"

namespace usher {

// Limits the total memory of request and response bodies, separately for each size class in limits.h.
class BodyBudget {
 public:
  // The bytes that one connection has reserved.
  class Reservation {
   public:
    explicit Reservation(BodyBudget& budget) : budget_(budget) {}
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() { Release(); }

    // Resizes the reservation for a body of `bytes`. Returns false and changes nothing if the budget is
    // exhausted.
    bool Resize(size_t bytes) {
      if (bytes <= kSmallBodyBytes) {
        Release();
        return true;
      }
      std::atomic<size_t>& pool = bytes > kMediumBodyBytes ? budget_.large_bytes_ : budget_.medium_bytes_;
      const size_t own_bytes = &pool == pool_ ? reserved_bytes_ : 0;
      size_t free_bytes = pool;
      do {
        if (free_bytes + own_bytes < bytes) return false;
      } while (!pool.compare_exchange_weak(free_bytes, free_bytes + own_bytes - bytes));
      if (&pool != pool_) Release();
      pool_ = &pool;
      reserved_bytes_ = bytes;
      return true;
    }

   private:
    void Release() {
      if (pool_ != nullptr) *std::exchange(pool_, nullptr) += reserved_bytes_;
    }

    BodyBudget& budget_;
    std::atomic<size_t>* pool_ = nullptr;
    size_t reserved_bytes_ = 0;
  };

 private:
  std::atomic<size_t> medium_bytes_ = kMediumBudgetBytes;
  std::atomic<size_t> large_bytes_ = kLargeBodyBytes;
};

}  // namespace usher
