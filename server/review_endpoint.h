#pragma once

#include <functional>
#include <memory>

#include "admission/pipeline.h"
#include "admission/quota_charge.h"
#include "admission/write_coordinator.h"
#include "server/http.h"
#include "server/review_metrics.h"

namespace usher {

// Handles POST /mutate, /mutate/late and /validate. Thread-safe.
class ReviewEndpoint {
 public:
  // Receives each completed review, including a failed one. Serving threads call it, so it must not block,
  // and it must copy what it keeps.
  using Observer = std::function<void(const Request&, const ReviewResult&)>;

  // `reader` and `coordinator` may be nullptr if all stores of `pipeline` are complete. Without `charger`, no
  // pod is charged to its quota.
  ReviewEndpoint(const Pipeline& pipeline, LiveReader* reader, WriteCoordinator* coordinator,
                 prometheus::Registry& registry, Observer observer,
                 koordinator::QuotaCharger* charger = nullptr)
      : pipeline_(pipeline),
        reader_(reader),
        coordinator_(coordinator),
        charger_(charger),
        metrics_(registry, pipeline),
        observer_(std::move(observer)) {}

  HttpResponse Handle(const HttpRequest& request);
  // An OversizedRequestHandler that returns the response of DenyOversizedRequest, if any.
  std::optional<HttpResponse> HandleOversized(const HttpRequest& request, std::string_view limit_message);

 private:
  struct Job {
    Phase phase;
    HttpRequest request;
    std::chrono::steady_clock::time_point arrival_time;
    ReviewInputs inputs;
    std::vector<ReadRequest> read_requests;  // From the previous run.
    std::string failure;                     // The error of a failed live read.
    bool is_large = false;                   // The review has exceeded kSmallReviewBytes.
  };

  // Each returns the final response, or a deferred response into which `job` is moved.
  HttpResponse RunReview(Job& job);
  HttpResponse ReadAndRunReview(Job& job);
  HttpResponse Defer(Job& job, ThreadPool thread_pool);
  HttpResponse Coordinate(Job& job, const Request& request, const ConflictDomain& domain);
  HttpResponse ChargeQuota(Job& job, ReviewResult result);
  HttpResponse FinishCoordinated(Job& job, ReviewResult result);

  HttpResponse Respond(const Job& job, const Request& request, const ReviewResult& result);
  HttpResponse Reject(int status, std::string message);

  const Pipeline& pipeline_;
  LiveReader* reader_;
  WriteCoordinator* coordinator_;
  koordinator::QuotaCharger* charger_;
  ReviewMetrics metrics_;
  Observer observer_;
};

}  // namespace usher
