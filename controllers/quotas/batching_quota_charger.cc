#include "controllers/quotas/batching_quota_charger.h"

#include <algorithm>
#include <optional>
#include <random>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "cluster/url.h"
#include "controllers/quotas/quota_account.h"
#include "json/document.h"

namespace usher::koordinator {
namespace {

// The number of quotas that can be charged concurrently.
constexpr size_t kChargerThreadCount = 8;
// The interval between reads of a quota while a pod waits for its recent charges to expire.
constexpr std::chrono::milliseconds kChargePollInterval{100};
constexpr std::chrono::milliseconds kMaxBatchDelay{500};

bool HasDenial(const std::vector<Finding>& findings) {
  return std::ranges::contains(findings, Severity::kDeny, &Finding::severity);
}

// Adds `charge` to `account` if it is admitted, and returns its findings. Returns nullopt if the result
// depends on recent charges that koord-scheduler has either erased or released.
std::optional<std::vector<Finding>> ApplyCharge(const QuotaCharge& charge, const QuotaUsage& quota,
                                                QuotaAccount& account) {
  Findings findings;
  charge.ValidateLimits(quota, account.GetUsage(), findings);
  if (charge.is_dry_run || HasDenial(findings.GetAll())) return findings.TakeAll();
  if (charge.severity == Severity::kDeny &&
      !quota.FindExceededRequests(account.GetMaxUsage(), charge.requests).empty())
    return std::nullopt;
  account.AddCharge(charge.requests);
  return findings.TakeAll();
}

// Finishes `pending`, with `findings` as its findings of kQuotaAdmit.
void FinishCharge(PendingCharge& pending, std::vector<Finding> findings) {
  ReviewResult& result = pending.result;
  result.verdict = HasDenial(findings) ? Verdict::kDeny : Verdict::kAllow;
  std::erase_if(result.findings, [](const Finding& finding) { return finding.rule == &kQuotaAdmit; });
  result.findings.append_range(std::views::as_rvalue(findings));
  pending.finish(std::move(result));
}

// A denial, because after a failure a fail-open webhook would admit the pod beyond the limit.
void DenyExpiredCharge(PendingCharge& pending) {
  Findings findings;
  pending.result.quota_charge->Report(
      "timed out waiting for concurrent charges to this quota; retry the request", findings);
  FinishCharge(pending, findings.TakeAll());
}

// Fails `pending` with `error`, unless the cached usage already denies it.
void FailCharge(PendingCharge& pending, const std::exception& error) {
  ReviewResult& result = pending.result;
  if (result.verdict == Verdict::kAllow) {
    result.verdict = Verdict::kFail;
    result.failure_message = fmt::format("cannot charge ElasticQuota {}: {}",
                                         result.quota_charge->quota->id.GetKey(), error.what());
  }
  pending.finish(std::move(result));
}

// Returns a random delay after a write that took `write_time`. Without it, a replica that writes continuously
// would make every write of the other replicas conflict.
Deadline::duration DrawBatchDelay(Deadline::duration write_time) {
  thread_local std::minstd_rand random(std::random_device{}());
  const Deadline::duration max_delay = std::min<Deadline::duration>(3 * write_time, kMaxBatchDelay);
  return Deadline::duration(std::uniform_int_distribution<Deadline::rep>(0, max_delay.count())(random));
}

}  // namespace

BatchingQuotaCharger::BatchingQuotaCharger(ApiClient& client, prometheus::Registry& registry)
    : client_(client), writes_(RegisterMetric(registry, "usher_quota_writes_total")) {
  for (size_t index = 0; index < kChargerThreadCount; ++index) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      Deadline next_time = Deadline::max();
      for (uint64_t generation = 0; notifier_.WaitForChange(generation, stop, next_time);)
        next_time = ProcessNextQueue(stop);
    });
  }
}

void BatchingQuotaCharger::Submit(PendingCharge charge) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_inserted] = queues_.try_emplace(charge.result.quota_charge->quota->id.GetKey());
  entry->second.charges.push_back(std::move(charge));
  if (!is_inserted) return;
  entry->second.ready_time = Deadline::clock::now();
  notifier_.Notify();
}

Deadline BatchingQuotaCharger::ProcessNextQueue(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto entry =
      std::ranges::min_element(queues_, {}, [](const auto& item) { return item.second.ready_time; });
  if (entry == queues_.end()) return Deadline::max();
  Queue& queue = entry->second;
  const Deadline now = Deadline::clock::now();
  if (queue.ready_time > now) return queue.ready_time;
  queue.ready_time = Deadline::max();
  Batch batch = std::exchange(queue.charges, {});
  const bool uses_cache = std::exchange(queue.is_new, false);
  lock.unlock();

  Deadline::duration delay{};
  try {
    delay = ProcessBatch(batch, uses_cache, stop);
  } catch (const std::exception& error) {
    for (PendingCharge& pending : batch) FailCharge(pending, error);
    batch.clear();
  }

  lock.lock();
  batch.append_range(std::views::as_rvalue(queue.charges));
  queue.charges = std::move(batch);
  if (queue.charges.empty()) {
    queues_.erase(entry);
  } else {
    queue.ready_time = MakeDeadline(delay);
    notifier_.Notify();
  }
  return now;
}

Deadline::duration BatchingQuotaCharger::ProcessBatch(Batch& batch, bool uses_cache,
                                                      const std::stop_token& stop) {
  const Deadline start_time = Deadline::clock::now();
  QuotaUsageStore::ObjectPtr quota = batch.back().result.quota_charge->quota;
  const ApiRequest request{
      .target = BuildApiPath(GetQuotaResource(), quota->id.GetNamespace(), quota->id.GetName()),
      // The minimum lets a batch that starts just before its deadline end with a denial instead of a failure.
      .deadline = std::max(std::ranges::max(batch | std::views::transform(&PendingCharge::deadline)),
                           start_time + std::chrono::seconds(1)),
      .stop_token = stop};
  if (!uses_cache) quota = ReadQuota(request);

  // A deleted quota admits every pod, as if the deletion had followed them.
  std::vector<std::optional<std::vector<Finding>>> decisions(batch.size(), std::vector<Finding>());
  bool is_current = !uses_cache;  // The decisions are based on the stored version of the quota.
  Deadline::duration delay{};
  if (quota != nullptr) {
    QuotaAccount account(*quota, std::chrono::system_clock::now());
    for (const auto& [pending, decision] : std::views::zip(batch, decisions))
      decision = ApplyCharge(*pending.result.quota_charge, *quota, account);
    if (account.IsModified()) is_current = TryPatchQuota(request, account.BuildPatch());
    if (account.IsModified() && is_current) delay = DrawBatchDelay(Deadline::clock::now() - start_time);
  }

  Batch undecided;
  for (const auto& [pending, decision] : std::views::zip(batch, decisions)) {
    if (is_current && decision) {
      FinishCharge(pending, *std::move(decision));
    } else if (MakeDeadline(delay) >= pending.deadline) {
      DenyExpiredCharge(pending);
    } else {
      undecided.push_back(std::move(pending));
    }
  }
  batch = std::move(undecided);
  return is_current && !batch.empty() ? std::max<Deadline::duration>(delay, kChargePollInterval) : delay;
}

QuotaUsageStore::ObjectPtr BatchingQuotaCharger::ReadQuota(const ApiRequest& request) {
  const ApiResponse response = client_.SendRequest(request);
  if (response.status == 404) return nullptr;
  if (!response.IsSuccess()) throw ApiError(response.DescribeStatus());
  auto quota = std::make_shared<const CachedObject<QuotaUsage>>(
      ValueOrThrow(Document::Parse(response.body)).GetRoot());
  if (!quota->malformed_annotation.empty())
    throw ApiError(fmt::format("its annotation {} is malformed", quota->malformed_annotation));
  return quota;
}

bool BatchingQuotaCharger::TryPatchQuota(ApiRequest request, std::string patch) {
  request.method = "PATCH";
  request.target += "?fieldManager=usher";
  request.body = std::move(patch);
  request.content_type = "application/merge-patch+json";
  const ApiResponse response = client_.SendRequest(request);
  if (!response.IsSuccess() && response.status != 404 && response.status != 409)
    throw ApiError(response.DescribeStatus());
  writes_.Add({{"result", response.IsSuccess() ? "written" : "conflict"}}).Increment();
  return response.IsSuccess();
}

}  // namespace usher::koordinator
