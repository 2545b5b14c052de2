#include "base/memory_account.h"

#include <optional>

#include <gtest/gtest.h>

namespace usher {
namespace {

constexpr size_t kLimitBytes = 1000;

// Expects that the active account accepts a charge of `expected_bytes`, and nothing more.
void ExpectRemainingBytes(size_t expected_bytes) {
  EXPECT_NO_THROW(MemoryAccount::Charge(expected_bytes));
  EXPECT_THROW(MemoryAccount::Charge(1), MemoryAccount::LimitExceededError);
}

TEST(AccountedResource, CreditsItsChargesWhenDestroyed) {
  const MemoryAccount account(kLimitBytes);
  MemoryAccount::Charge(100);
  AccountedResource().Charge(600);
  ExpectRemainingBytes(kLimitBytes - 100);
}

TEST(AccountedResource, CreditsNothingWhenAllocatedWithoutAccount) {
  std::optional<AccountedResource> cached(std::in_place);
  cached->Charge(600);
  const MemoryAccount account(kLimitBytes);
  cached.reset();
  ExpectRemainingBytes(kLimitBytes);
}

TEST(AccountedResource, CreditsNothingToLaterAccountAtSameAddress) {
  std::optional<AccountedResource> cached(std::in_place);
  std::optional<MemoryAccount> account(std::in_place, kLimitBytes);
  cached->Charge(600);
  account.emplace(kLimitBytes);
  cached.reset();
  ExpectRemainingBytes(kLimitBytes);
}

TEST(AccountedResource, CreditsOnlyChargesOfActiveAccount) {
  std::optional<AccountedResource> resource(std::in_place);
  std::optional<MemoryAccount> account(std::in_place, kLimitBytes);
  resource->Charge(600);
  account.emplace(kLimitBytes);
  resource->Charge(300);
  resource.reset();
  ExpectRemainingBytes(kLimitBytes);
}

}  // namespace
}  // namespace usher
