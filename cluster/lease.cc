#include "cluster/lease.h"

#include <utility>

#include "base/timestamp.h"
#include "cluster/url.h"
#include "json/document.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

void SetLeaseHolder(MutableValue spec, std::string_view holder, std::chrono::seconds duration) {
  const std::string now = FormatMicroTime(std::chrono::system_clock::now());
  if (spec["holderIdentity"].AsString() != holder) spec.SetMember("acquireTime", now);
  spec.SetMember("holderIdentity", holder);
  spec.SetMember("leaseDurationSeconds", int64_t{duration.count()});
  spec.SetMember("renewTime", now);
}

}  // namespace

bool Lease::TryAcquireOrRenew(Deadline deadline, const std::stop_token& stop) {
  const std::string path = BuildApiPath(GetLeaseResource(), options_.namespace_name, options_.name);
  ApiRequest request{.target = path, .deadline = deadline, .stop_token = stop};
  const ApiResponse current = client_.SendRequest(request);
  if (!current.IsSuccess() && current.status != 404) throw ApiError(current.DescribeStatus());
  Document document = ValueOrThrow(Document::Parse(current.IsSuccess() ? current.body : "{}"));
  const MutableValue lease = document.GetMutableRoot();
  const MutableValue spec = lease.EnsureObject("spec");
  if (current.IsSuccess()) {
    if (IsHeldByAnother(spec)) return false;
    if (spec["holderIdentity"].AsString() != options_.identity)
      spec.SetMember("leaseTransitions", spec["leaseTransitions"].AsInteger().value_or(0) + 1);
    request.method = "PUT";
  } else {
    lease.EnsureObject("metadata").SetMember("name", options_.name);
    spec.SetMember("leaseTransitions", 0);
    request.method = "POST";
    request.target = BuildApiPath(GetLeaseResource(), options_.namespace_name);
  }
  SetLeaseHolder(spec, options_.identity, options_.duration);
  request.body = lease.ToJson();
  const ApiResponse updated = client_.SendRequest(request);
  if (!updated.IsSuccess() && updated.status != 409) throw ApiError(updated.DescribeStatus());
  return updated.IsSuccess();
}

void Lease::ReleaseIfHeld(Deadline deadline) {
  const std::string path = BuildApiPath(GetLeaseResource(), options_.namespace_name, options_.name);
  ApiRequest request{.target = path, .deadline = deadline};
  Document document = ValueOrThrow(Document::Parse(client_.SendRequestOrThrow(request).body));
  const MutableValue spec = document.GetMutableRoot()["spec"];
  if (spec["holderIdentity"].AsString() != options_.identity) return;
  SetLeaseHolder(spec, "", std::chrono::seconds(1));
  request.method = "PUT";
  request.body = document.GetRoot().ToJson();
  client_.SendRequestOrThrow(request);
}

bool Lease::IsHeldByAnother(Value spec) {
  const Deadline now = options_.clock();
  if (const std::string json = spec.ToJson(); std::exchange(observed_spec_, json) != json)
    observed_time_ = now;
  const std::string_view holder = spec["holderIdentity"].AsString();
  const std::chrono::seconds duration(spec["leaseDurationSeconds"].AsInteger().value_or(0));
  return !holder.empty() && holder != options_.identity && now < observed_time_ + duration;
}

}  // namespace usher
