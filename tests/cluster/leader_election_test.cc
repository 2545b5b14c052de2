// Clock skew and network partitions, which cannot be induced in a real API server.
#include "cluster/leader_election.h"

#include <atomic>

#include <gmock/gmock.h>

#include "tests/support/fake_api_client.h"
#include "tests/support/json.h"
#include "tests/support/process.h"

namespace usher::test {
namespace {

using namespace std::chrono_literals;

class LeaseTest : public testing::Test {
 protected:
  Lease::Options MakeLeaseOptions(const char* identity) {
    return {.namespace_name = "usher-system", .name = "job", .identity = identity, .clock = [this] {
              return now;
            }};
  }
  static bool TryAcquire(Lease& lease) { return lease.TryAcquireOrRenew(MakeDeadline(60s), {}); }

  Deadline now;
  json stored_lease;
  std::atomic<int> forced_write_status = 0;
  FakeApiClient api{[this](const ApiRequest& request) -> ApiResponse {
    if (request.method == "GET")
      return {.status = stored_lease.is_null() ? 404 : 200, .body = stored_lease.dump()};
    if (forced_write_status != 0) return {.status = forced_write_status};
    stored_lease = json::parse(request.body);
    return {.status = 200};
  }};
};

TEST_F(LeaseTest, ExpiresByLocalClockRegardlessOfRenewTime) {
  stored_lease = ParseYamlAsJson(R"(spec: {holderIdentity: old, leaseDurationSeconds: 40, leaseTransitions: 3,
                          renewTime: "2001-01-01T00:00:00.000000Z", strategy: kept})");
  Lease lease(api, MakeLeaseOptions("new"));
  EXPECT_FALSE(TryAcquire(lease));
  now += 39s;
  stored_lease["spec"]["renewTime"] = "2001-01-01T00:00:01.000000Z";
  EXPECT_FALSE(TryAcquire(lease));
  now += 39s;
  EXPECT_FALSE(TryAcquire(lease));
  now += 1s;
  EXPECT_TRUE(TryAcquire(lease));
  EXPECT_TRUE(TryAcquire(lease));
  const json expected =
      ParseYamlAsJson("{holderIdentity: new, leaseDurationSeconds: 15, leaseTransitions: 4, strategy: kept}");
  EXPECT_THAT(FindMismatches(expected, stored_lease["spec"]), testing::IsEmpty());
}

TEST_F(LeaseTest, IsReleasedOnlyByItsHolder) {
  Lease first(api, MakeLeaseOptions("first"));
  Lease second(api, MakeLeaseOptions("second"));
  ASSERT_TRUE(TryAcquire(first));
  second.ReleaseIfHeld(MakeDeadline(60s));
  EXPECT_FALSE(TryAcquire(second));
  first.ReleaseIfHeld(MakeDeadline(60s));
  EXPECT_TRUE(TryAcquire(second));
}

TEST_F(LeaseTest, IsNotAcquiredWhenWriteConflicts) {
  Lease lease(api, MakeLeaseOptions("slow"));
  forced_write_status = 409;
  EXPECT_FALSE(TryAcquire(lease));
}

TEST_F(LeaseTest, StopsJobWhenRenewalFailsAndReacquiresLater) {
  std::atomic<int> started_term_count = 0;
  std::atomic<int> finished_term_count = 0;
  {
    const LeaderElection election(api, MakeLeaseOptions("only"),
                                  {.renew_deadline = 300ms, .retry_period = 10ms},
                                  [&](const std::stop_token& stop) {
                                    ++started_term_count;
                                    WaitUntil("the term to end", [&] { return stop.stop_requested(); });
                                    ++finished_term_count;
                                  });
    WaitUntil("a term", [&] { return started_term_count > 0; });
    forced_write_status = 503;
    WaitUntil("the job to stop", [&] { return finished_term_count == started_term_count; });
    forced_write_status = 0;
    WaitUntil("another term", [&] { return started_term_count > finished_term_count; });
  }
  EXPECT_EQ(finished_term_count, started_term_count);
  EXPECT_EQ(stored_lease["spec"]["holderIdentity"], "");
}

}  // namespace
}  // namespace usher::test
