#include <future>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "controllers/quotas/batching_quota_charger.h"
#include "controllers/quotas/quota_account.h"
#include "json/document.h"
#include "tests/support/fake_api_client.h"
#include "tests/support/json.h"

namespace usher::koordinator {
namespace {

using nlohmann::json;
using std::chrono::seconds;

constexpr std::chrono::system_clock::time_point kChargeTime{seconds(1000)};

ResourceList MakeCpuList(int cpu) {
  ResourceList list;
  list.Set("cpu", Quantity(cpu));
  return list;
}

// Sets the usage of `quota` as koord-scheduler does.
void SetCpuUsage(json& quota, int cpu) {
  quota["metadata"]["annotations"][kQuotaUsageAnnotation] = MakeCpuList(cpu).ToJson();
}

json MakeTenCpuQuota(int used_cpu) {
  json quota = {{"metadata", {{"name", "web"}, {"namespace", "platform"}, {"resourceVersion", "7"}}},
                {"spec", {{"max", {{"cpu", 10}}}}}};
  SetCpuUsage(quota, used_cpu);
  return quota;
}

QuotaUsageStore::ObjectPtr ParseQuotaUsage(const json& quota) {
  return std::make_shared<const CachedObject<QuotaUsage>>(
      ValueOrThrow(Document::Parse(quota.dump())).GetRoot());
}

void ChargeCpu(json& quota, int cpu, std::chrono::system_clock::time_point now) {
  QuotaAccount account(*ParseQuotaUsage(quota), now);
  account.AddCharge(MakeCpuList(cpu));
  quota.merge_patch(json::parse(account.BuildPatch()));
}

TEST(QuotaAccount, BoundsUsageAfterSchedulerOverwritesIt) {
  const struct {
    std::string name;
    int scheduler_cpu, elapsed_seconds, expected_max_cpu;
  } cases[] = {
      {"the charge was counted", 7, 0, 7},           {"the charge was erased", 5, 2, 7},
      {"other pods were deleted", 1, 0, 3},          {"pods bypassed admission", 9, 0, 9},
      {"the charge has expired", 5, 3, 5},           {"the writer's clock is slightly ahead", 5, -3, 7},
      {"the writer's clock is far ahead", 5, -4, 5},
  };
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.name);
    json quota = MakeTenCpuQuota(5);
    ChargeCpu(quota, 2, kChargeTime);
    SetCpuUsage(quota, test_case.scheduler_cpu);
    const QuotaAccount account(*ParseQuotaUsage(quota), kChargeTime + seconds(test_case.elapsed_seconds));
    EXPECT_EQ(account.GetUsage()["cpu"].ToUnits(), test_case.scheduler_cpu);
    EXPECT_EQ(account.GetMaxUsage()["cpu"].ToUnits(), test_case.expected_max_cpu);
  }
}

TEST(QuotaAccount, StoresOnlyUnexpiredCharges) {
  json quota = MakeTenCpuQuota(0);
  quota["metadata"]["annotations"][kRecentChargesAnnotation] = "malformed";
  for (const int elapsed_seconds : {0, 2, 2, 3}) ChargeCpu(quota, 1, kChargeTime + seconds(elapsed_seconds));
  EXPECT_EQ(quota["metadata"]["annotations"][kQuotaUsageAnnotation], R"({"cpu":"4"})");
  EXPECT_EQ(quota["metadata"]["annotations"][kRecentChargesAnnotation],
            R"({"maxUsage":{"cpu":"4"},"charges":{"1005":{"cpu":"2"},"1006":{"cpu":"1"}}})");
}

// Submits a charge of 1 CPU to `cached_quota`, whose verdict according to the cache is `cached_verdict`.
std::future<ReviewResult> SubmitCpuCharge(QuotaCharger& charger, const json& cached_quota,
                                          Verdict cached_verdict = Verdict::kAllow,
                                          Deadline deadline = MakeDeadline(seconds(60))) {
  std::promise<ReviewResult> promise;
  std::future<ReviewResult> future = promise.get_future();
  const auto charge = std::make_shared<const QuotaCharge>(ParseQuotaUsage(cached_quota), MakeCpuList(1),
                                                          Severity::kDeny, false);
  charger.Submit({.result = {.verdict = cached_verdict, .quota_charge = charge},
                  .deadline = deadline,
                  .finish = [promise = std::move(promise)](ReviewResult result) mutable {
                    promise.set_value(std::move(result));
                  }});
  return future;
}

TEST(BatchingQuotaCharger, ChargesQueuedPodsInOneWrite) {
  json quota = MakeTenCpuQuota(0);
  std::promise<void> all_submitted;
  int write_count = 0;
  test::FakeApiClient client([&, submitted = all_submitted.get_future().share()](const ApiRequest& request) {
    submitted.wait();
    if (request.method == "PATCH") {
      quota.merge_patch(json::parse(request.body));
      ++write_count;
    }
    return ApiResponse{.status = 200, .body = quota.dump()};
  });
  prometheus::Registry registry;
  BatchingQuotaCharger charger(client, registry);
  std::vector<std::future<ReviewResult>> results(100);
  for (auto& result : results) result = SubmitCpuCharge(charger, MakeTenCpuQuota(0));
  all_submitted.set_value();
  for (size_t index = 0; index < results.size(); ++index)
    EXPECT_EQ(results[index].get().verdict, index < 10 ? Verdict::kAllow : Verdict::kDeny) << index;
  EXPECT_LE(write_count, 2);
  EXPECT_EQ(ParseQuotaUsage(quota)->usage, MakeCpuList(10));
}

TEST(BatchingQuotaCharger, DecidesFromStoredQuotaWhenCacheIsStale) {
  const struct {
    std::string name;
    int cached_cpu, stored_cpu, read_status;
    Verdict expected_verdict;
    size_t expected_request_count;
  } cases[] = {
      {"the cache is current", 9, 9, 200, Verdict::kAllow, 1},
      {"the quota has become full", 9, 10, 200, Verdict::kDeny, 2},
      {"the quota is no longer full", 10, 9, 200, Verdict::kAllow, 2},
      {"the quota was deleted", 10, 0, 404, Verdict::kAllow, 1},
      {"the read fails", 9, 0, 403, Verdict::kFail, 2},
      {"the read fails, and the cached quota is full", 10, 0, 403, Verdict::kDeny, 1},
  };
  for (const auto& test_case : cases) {
    SCOPED_TRACE(test_case.name);
    json stored = MakeTenCpuQuota(test_case.stored_cpu);
    if (test_case.stored_cpu != test_case.cached_cpu) stored["metadata"]["resourceVersion"] = "8";
    test::FakeApiClient client([&](const ApiRequest& request) -> ApiResponse {
      if (request.method == "GET") return {.status = test_case.read_status, .body = stored.dump()};
      const json version = json::parse(request.body)["metadata"]["resourceVersion"];
      return {.status = version == stored["metadata"]["resourceVersion"] ? 200 : 409};
    });
    prometheus::Registry registry;
    BatchingQuotaCharger charger(client, registry);
    const Verdict cached_verdict = test_case.cached_cpu == 10 ? Verdict::kDeny : Verdict::kAllow;
    EXPECT_EQ(SubmitCpuCharge(charger, MakeTenCpuQuota(test_case.cached_cpu), cached_verdict).get().verdict,
              test_case.expected_verdict);
    EXPECT_EQ(client.GetRequests().size(), test_case.expected_request_count);
  }
}

TEST(BatchingQuotaCharger, DeniesWhenConflictsLastUntilDeadline) {
  test::FakeApiClient client([](const ApiRequest& request) {
    return ApiResponse{.status = request.method == "GET" ? 200 : 409, .body = MakeTenCpuQuota(0).dump()};
  });
  prometheus::Registry registry;
  BatchingQuotaCharger charger(client, registry);
  const ReviewResult result = SubmitCpuCharge(charger, MakeTenCpuQuota(0), Verdict::kAllow,
                                              MakeDeadline(std::chrono::milliseconds(20)))
                                  .get();
  EXPECT_EQ(result.verdict, Verdict::kDeny);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_THAT(result.findings[0].message, testing::HasSubstr("retry the request"));
}

}  // namespace
}  // namespace usher::koordinator
