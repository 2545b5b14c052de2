#include "cluster/host_resolver.h"

#include <atomic>
#include <future>

#include <gmock/gmock.h>

#include "cluster/api_client.h"

namespace usher::test {
namespace {

TEST(HostResolver, AbandonsBlockedLookupAndSharesIt) {
  std::promise<void> release;
  const auto lookup_count = std::make_shared<std::atomic<int>>(0);
  HostResolver resolver("api.example", [lookup_count, released = release.get_future().share()](const auto&) {
    const int index = (*lookup_count)++;
    released.wait();
    return HostResolver::Addresses{std::to_string(index)};
  });
  EXPECT_THAT([&] { resolver.ResolveAddresses(MakeDeadline(std::chrono::milliseconds(10)), {}); },
              testing::ThrowsMessage<ApiError>(testing::StrEq("cannot resolve api.example: timed out")));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT([&] { resolver.ResolveAddresses(Deadline::max(), stop.get_token()); },
              testing::ThrowsMessage<ApiError>(testing::EndsWith(": canceled")));
  EXPECT_LE(*lookup_count, 1);

  release.set_value();
  // A finished lookup is not cached.
  const HostResolver::Addresses first = resolver.ResolveAddresses(Deadline::max(), {});
  EXPECT_NE(resolver.ResolveAddresses(Deadline::max(), {}), first);
}

TEST(HostResolver, ReportsLookupError) {
  HostResolver resolver("api.example", [](const auto&) { return Error("no such host"); });
  EXPECT_THAT([&] { resolver.ResolveAddresses(Deadline::max(), {}); },
              testing::ThrowsMessage<ApiError>(testing::StrEq("cannot resolve api.example: no such host")));
}

}  // namespace
}  // namespace usher::test
