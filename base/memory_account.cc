#include "base/memory_account.h"

#include <atomic>
#include <utility>

#include <fmt/core.h>

namespace usher {
namespace {

thread_local MemoryAccount* active_account = nullptr;
std::atomic<uint64_t> last_account_id = 0;

}  // namespace

MemoryAccount::MemoryAccount(size_t limit_bytes)
    : outer_(std::exchange(active_account, this)), id_(++last_account_id), limit_bytes_(limit_bytes) {}

MemoryAccount::~MemoryAccount() { active_account = outer_; }

bool MemoryAccount::IsActive() { return active_account != nullptr; }

void MemoryAccount::Charge(size_t bytes) {
  if (!IsActive()) return;
  MemoryAccount& account = *active_account;
  if (bytes > account.limit_bytes_ - account.used_bytes_) {
    account.exceeded_ = true;
    throw LimitExceededError(
        fmt::format("the review exceeds the limit of {} MiB of memory", account.limit_bytes_ >> 20));
  }
  account.used_bytes_ += bytes;
}

AccountedResource::~AccountedResource() {
  if (active_account != nullptr && active_account->id_ == account_id_)
    active_account->used_bytes_ -= charged_bytes_;
}

void AccountedResource::Charge(size_t bytes) {
  if (active_account == nullptr) return;
  MemoryAccount::Charge(bytes);
  if (std::exchange(account_id_, active_account->id_) != active_account->id_) charged_bytes_ = 0;
  charged_bytes_ += bytes;
}

// The arenas that use this resource store only nodes and strings, so the default alignment is sufficient.
void* AccountedResource::do_allocate(size_t bytes, size_t /*alignment*/) {
  Charge(bytes);
  return operator new(bytes);
}

}  // namespace usher
