#include "server/review_endpoint.h"

#include <algorithm>
#include <random>

#include <spdlog/spdlog.h>

#include "admission/oversized_review.h"
#include "base/duration.h"
#include "base/memory_account.h"
#include "json/document.h"
#include "server/limits.h"

namespace usher {
namespace {

using std::chrono::steady_clock;

bool IsJson(std::string_view content_type) {
  return EqualsIgnoringCase(TrimWhitespace(content_type.substr(0, content_type.find(';'))),
                            "application/json");
}

// Returns 80% of the `timeout` parameter in `query`, so that a failure reaches the API server before its
// timeout, which it rounds up to seconds.
std::chrono::nanoseconds ParseRequestTimeout(std::string_view query) {
  constexpr std::string_view kName = "timeout=";
  std::chrono::nanoseconds timeout = std::chrono::seconds(10);
  for (const std::string_view parameter : SplitString(query, '&')) {
    if (parameter.starts_with(kName))
      timeout = ParseDuration(parameter.substr(kName.size())).value_or(timeout);
  }
  return std::clamp<std::chrono::nanoseconds>(timeout, {}, std::chrono::seconds(30)) * 4 / 5;
}

uint64_t GenerateSeed() {
  thread_local std::mt19937_64 random(std::random_device{}());
  return random();
}

void LogReview(std::string_view path, const Request& request, const ReviewResult& result) {
  const auto log = [&](spdlog::level::level_enum level, std::string_view message) {
    // A pod with generateName has no name during mutation.
    const std::string_view name =
        request.name.empty() ? request.object["metadata"]["generateName"].AsString() : request.name;
    spdlog::log(level, "{} {} {}/{}: {}", path, request.resource, request.namespace_name, name, message);
  };
  const AuditResult& audit = result.audit;
  if (result.verdict == Verdict::kFail) {
    log(spdlog::level::warn, result.failure_message);
  } else if (!audit.denials.empty()) {
    log(spdlog::level::info, "audit: would deny by " + audit.FormatDenyingRules());
  } else if (!audit.changed_paths.empty()) {
    log(spdlog::level::info, "audit: would change " + audit.FormatChangedFields());
  } else {
    log(spdlog::level::debug, result.verdict == Verdict::kAllow ? "allowed" : "denied");
  }
}

}  // namespace

HttpResponse ReviewEndpoint::Handle(const HttpRequest& request) {
  const auto* endpoint = std::ranges::find(kEndpoints, request.path, &Endpoint::path);
  if (endpoint == std::end(kEndpoints))
    return Reject(404, "the endpoints are /mutate, /mutate/late and /validate");
  if (request.method != "POST") return Reject(405, "the method must be POST");
  if (!IsJson(request.content_type)) return Reject(415, "the Content-Type must be application/json");
  const steady_clock::time_point arrival_time = steady_clock::now();
  Job job{.phase = endpoint->phase,
          .request = request,
          .arrival_time = arrival_time,
          .inputs = {.now = std::chrono::system_clock::now(),
                     .seed = GenerateSeed(),
                     .yielded_scopes = pipeline_.FindYieldedScopes(arrival_time)}};
  return RunReview(job);
}

std::optional<HttpResponse> ReviewEndpoint::HandleOversized(const HttpRequest& request,
                                                            std::string_view limit_message) {
  const auto* endpoint = std::ranges::find(kEndpoints, request.path, &Endpoint::path);
  if (endpoint == std::end(kEndpoints)) return std::nullopt;
  // Replaces the caller's account, which may be exhausted.
  const MemoryAccount account(kLargeReviewBytes);
  Result<Document> review = ParseReviewPrefix(request.body.substr(0, kBodyPrefixBytes));
  if (!review) return std::nullopt;
  const Result<Request> parsed = Request::FromReview(review->GetMutableRoot());
  if (!parsed) return std::nullopt;
  const Job job{.phase = endpoint->phase, .request = request, .arrival_time = steady_clock::now()};
  return DenyOversizedRequest(pipeline_, job.phase, *parsed, limit_message)
      .transform([&](const ReviewResult& result) { return Respond(job, *parsed, result); });
}

HttpResponse ReviewEndpoint::RunReview(Job& job) {
  const MemoryAccount account(job.is_large ? kLargeReviewBytes : kSmallReviewBytes);
  try {
    // Parsed for each run, because the previous run edited its document.
    Result<Document> review = Document::Parse(job.request.body);
    if (!review) return Reject(400, "the body is " + review.error());
    const Result<Request> request = Request::FromReview(review->GetMutableRoot());
    if (!request) return Reject(400, request.error());

    ReviewResult result = pipeline_.Run(job.phase, *request, job.inputs);
    if (!job.failure.empty()) {
      result = {
          .verdict = Verdict::kFail, .failure_message = job.failure, .resource_rule = result.resource_rule};
    } else if (account.IsExceeded() && !job.is_large) {
      return Defer(job, ThreadPool::kLargeRequest);
    } else if (const ConflictDomain* domain = result.FindRequiredDomain();
               domain != nullptr && coordinator_ != nullptr) {
      return Coordinate(job, *request, *domain);
    } else if (account.IsExceeded() && result.verdict == Verdict::kFail) {
      if (auto denial = HandleOversized(job.request, result.failure_message)) return std::move(*denial);
    } else if (result.verdict == Verdict::kReadRequired) {
      job.read_requests = std::move(result.read_requests);
      return Defer(job, ThreadPool::kBlockingIo);
    } else if (charger_ != nullptr && koordinator::RequiresQuotaCharge(result)) {
      return ChargeQuota(job, std::move(result));
    }
    return Respond(job, *request, result);
  } catch (const MemoryAccount::LimitExceededError& error) {
    if (!job.is_large) return Defer(job, ThreadPool::kLargeRequest);
    std::optional<HttpResponse> denial = HandleOversized(job.request, error.what());
    return denial ? std::move(*denial) : Reject(413, error.what());
  }
}

HttpResponse ReviewEndpoint::ReadAndRunReview(Job& job) {
  try {
    if (reader_ == nullptr)
      throw std::logic_error("the review requires a live read, but no cluster is configured");
    if (coordinator_ != nullptr)
      std::erase_if(job.read_requests,
                    [](const ReadRequest& read) { return read.options.conflict_domain != nullptr; });
    job.inputs.live_reads.ExecuteReads(job.read_requests, *reader_,
                                       job.arrival_time + ParseRequestTimeout(job.request.query));
  } catch (const std::exception& error) {
    job.failure = error.what();
  }
  return job.is_large ? Defer(job, ThreadPool::kLargeRequest) : RunReview(job);
}

HttpResponse ReviewEndpoint::Defer(Job& job, ThreadPool thread_pool) {
  job.is_large = job.is_large || thread_pool == ThreadPool::kLargeRequest;
  auto resume = [this, thread_pool, moved = std::move(job)]() mutable {
    return thread_pool == ThreadPool::kLargeRequest ? RunReview(moved) : ReadAndRunReview(moved);
  };
  return {.deferred = std::move(resume), .thread_pool = thread_pool};
}

HttpResponse ReviewEndpoint::Coordinate(Job& job, const Request& request, const ConflictDomain& domain) {
  const ApiResource resource{.group = std::string(request.group),
                             .version = std::string(request.version),
                             .plural = std::string(request.resource),
                             .namespaced = !request.namespace_name.empty()};
  const bool is_recorded =
      job.phase == Phase::kValidate && !request.dry_run && !pipeline_.GetSettings().audit;
  CoordinatedReview review{
      .domain = &domain,
      .resource = resource,
      .id = ObjectId(request.object ? request.object : request.old_object),
      .write = is_recorded ? PendingWrite::FromChange(domain, resource, request.old_object, request.object)
                           : nullptr,
      .arrival_time = job.arrival_time,
      .deadline = job.arrival_time + ParseRequestTimeout(job.request.query)};
  const auto shared_job = std::make_shared<Job>(std::move(job));
  review.run = [this, shared_job](PeerView& view) -> ReviewResult {
    try {
      const MemoryAccount account(kLargeReviewBytes);
      ReviewInputs inputs = shared_job->inputs;
      inputs.peer_view = &view;
      Document document = ValueOrThrow(Document::Parse(shared_job->request.body));
      return pipeline_.Run(shared_job->phase, ValueOrThrow(Request::FromReview(document.GetMutableRoot())),
                           inputs);
    } catch (const std::exception& error) {
      return {.verdict = Verdict::kFail, .failure_message = error.what()};
    }
  };
  return {
      .asynchronous = [this, shared_job, review = std::move(review)](HttpResponse::Callback respond) mutable {
        review.finish = [this, shared_job, respond = std::move(respond)](ReviewResult result) mutable {
          respond(FinishCoordinated(*shared_job, std::move(result)));
        };
        coordinator_->Submit(std::move(review));
      }};
}

HttpResponse ReviewEndpoint::ChargeQuota(Job& job, ReviewResult result) {
  koordinator::PendingCharge charge{.result = std::move(result),
                                    .deadline = job.arrival_time + ParseRequestTimeout(job.request.query)};
  auto submit = [this, moved = std::move(job),
                 charge = std::move(charge)](HttpResponse::Callback respond) mutable {
    charge.finish = [this, waiting = std::move(moved),
                     respond = std::move(respond)](ReviewResult charged) mutable {
      respond(FinishCoordinated(waiting, std::move(charged)));
    };
    charger_->Submit(std::move(charge));
  };
  return {.asynchronous = std::move(submit)};
}

HttpResponse ReviewEndpoint::FinishCoordinated(Job& job, ReviewResult result) {
  if (result.verdict == Verdict::kReadRequired) {
    job.read_requests = std::move(result.read_requests);
    return Defer(job, ThreadPool::kBlockingIo);
  }
  try {
    Document document = ValueOrThrow(Document::Parse(job.request.body));
    return Respond(job, ValueOrThrow(Request::FromReview(document.GetMutableRoot())), result);
  } catch (const std::exception& error) {
    return HttpResponse::MakeText(500, error.what());
  }
}

HttpResponse ReviewEndpoint::Respond(const Job& job, const Request& request, const ReviewResult& result) {
  // A failure is never `allowed: false`, which would deny even under failurePolicy Ignore.
  const bool failed = result.verdict == Verdict::kFail;
  HttpResponse response = failed ? HttpResponse::MakeText(500, result.failure_message)
                                 : HttpResponse::MakeJson(WriteResponse(request, result));
  metrics_.CountReview(job.phase, request, result, steady_clock::now() - job.arrival_time);
  LogReview(job.request.path, request, result);
  observer_(request, result);
  return response;
}

HttpResponse ReviewEndpoint::Reject(int status, std::string message) {
  metrics_.CountBadRequest(status);
  return HttpResponse::MakeText(status, std::move(message));
}

}  // namespace usher
