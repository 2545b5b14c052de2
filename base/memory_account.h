#pragma once

#include <cstdint>
#include <memory_resource>
#include <stdexcept>

namespace usher {

// Limits the memory of the calling thread's documents, findings and patches while in scope. Input size is not
// a sufficient limit: a 2-byte JSON value occupies about 100 bytes, and a string can embed JSON or YAML.
class MemoryAccount {
 public:
  struct LimitExceededError : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  explicit MemoryAccount(size_t limit_bytes);
  MemoryAccount(const MemoryAccount&) = delete;
  MemoryAccount& operator=(const MemoryAccount&) = delete;
  ~MemoryAccount();

  // Returns whether Charge has thrown, even if the exception was caught.
  bool IsExceeded() const { return exceeded_; }
  // Returns whether the calling thread has an account.
  static bool IsActive();
  // Charges `bytes` to the calling thread's account, if any. Throws LimitExceededError above the limit.
  static void Charge(size_t bytes);

 private:
  friend class AccountedResource;

  MemoryAccount* const outer_;
  const uint64_t id_;  // Unique in the process, unlike the address, which consecutive reviews reuse.
  const size_t limit_bytes_;
  size_t used_bytes_ = 0;
  bool exceeded_ = false;
};

// A heap resource that charges the calling thread's MemoryAccount. The destructor credits the charges back
// only if the same account is active, so a review gains nothing by releasing a cached document.
class AccountedResource : public std::pmr::memory_resource {
 public:
  AccountedResource() = default;
  AccountedResource(const AccountedResource&) = delete;
  AccountedResource& operator=(const AccountedResource&) = delete;
  ~AccountedResource() override;

  // Charges `bytes` that a library allocates on behalf of this resource's owner.
  void Charge(size_t bytes);

 private:
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* block, size_t /*bytes*/, size_t /*alignment*/) override { operator delete(block); }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  uint64_t account_id_ = 0;  // The account that charged_bytes_ was charged to.
  size_t charged_bytes_ = 0;
};

}  // namespace usher
