#include "model/kubernetes/namespace_limits.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "base/text.h"

namespace usher {
namespace {

std::optional<Quantity> FindQuantity(Value value) { return value ? Quantity::FromJson(value) : std::nullopt; }

void ReadLimitRangeItem(Value item, LimitRange::Bounds& bounds) {
  const std::string_view type = item["type"].AsString();
  if (type != "Container" && type != "Pod") return;
  const auto read = [&](std::string_view field_name) {
    return FindQuantity(item[field_name][bounds.resource]);
  };
  const LimitRange::Constraints constraints{read("min"), read("max"), read("maxLimitRequestRatio")};
  (type == "Pod" ? bounds.per_pod : bounds.per_container) = constraints;
  if (type == "Pod") return;
  // A LimitRange from a file lacks the defaults that the API server derives from its other fields.
  bounds.default_limit = read("default").or_else([&] { return constraints.max; });
  bounds.default_request = read("defaultRequest").or_else([&] {
    return bounds.default_limit ? bounds.default_limit : constraints.min;
  });
}

// Describes the first of `constraints` that `request` and `limit` violate, or returns "".
std::string FindViolatedConstraint(const LimitRange::Constraints& constraints, const Quantity& request,
                                   const std::optional<Quantity>& limit) {
  const auto& [min, max, max_ratio] = constraints;
  if (min && std::min(request, limit.value_or(request)) < *min) return "min of " + min->ToString();
  if (max && (!limit || std::max(request, *limit) > *max)) return "max of " + max->ToString();
  if (!max_ratio) return "";
  // The same floating-point operations as in the API server, so that both round alike.
  const auto to_double = [](const Quantity& quantity) { return static_cast<double>(quantity.ToMilli()); };
  const bool is_valid = !request.IsZero() && limit && !limit->IsZero() &&
                        to_double(*limit) / to_double(request) * 1000 <= to_double(*max_ratio);
  return is_valid ? "" : "maxLimitRequestRatio of " + max_ratio->ToString();
}

bool IsCrossNamespaceTerm(Value term) { return !term["namespaces"].empty() || term["namespaceSelector"]; }

bool HasCrossNamespaceTerm(Value affinity) {
  return std::ranges::any_of(affinity["requiredDuringSchedulingIgnoredDuringExecution"].GetItems(),
                             IsCrossNamespaceTerm) ||
         std::ranges::any_of(affinity["preferredDuringSchedulingIgnoredDuringExecution"].GetItems(),
                             IsCrossNamespaceTerm,
                             [](Value weighted) { return weighted["podAffinityTerm"]; });
}

bool MatchesQuotaScope(const Requirement& scope, Value pod, KubeQos qos) {
  const bool is_terminating = pod["spec"]["activeDeadlineSeconds"].AsInteger().value_or(-1) >= 0;
  if (scope.key == "Terminating") return is_terminating;
  if (scope.key == "NotTerminating") return !is_terminating;
  if (scope.key == "BestEffort") return qos == KubeQos::kBestEffort;
  if (scope.key == "NotBestEffort") return qos != KubeQos::kBestEffort;
  const Value affinity = pod["spec"]["affinity"];
  if (scope.key == "CrossNamespacePodAffinity")
    return HasCrossNamespaceTerm(affinity["podAffinity"]) ||
           HasCrossNamespaceTerm(affinity["podAntiAffinity"]);
  const std::string_view name = pod["spec"]["priorityClassName"].AsString();
  return scope.key == "PriorityClass" &&
         scope.MatchesValue(name.empty() ? std::nullopt : std::optional(name));
}

}  // namespace

LimitRange::LimitRange(Value object) {
  for (const Value item : object["spec"]["limits"].GetItems()) {
    for (Bounds& bounds : resource_bounds) ReadLimitRangeItem(item, bounds);
  }
}

std::string LimitRange::Bounds::DescribeNonZeroConstraints() const {
  std::vector<std::string_view> constraints;
  if (per_container.max_ratio || per_pod.max_ratio) constraints.emplace_back("a maxLimitRequestRatio");
  if (per_container.min || per_pod.min) constraints.emplace_back("a min");
  if (per_pod.max) constraints.emplace_back("a pod max");
  return JoinStrings(constraints, " and ");
}

std::string LimitRange::Bounds::FindViolation(Value pod) const {
  std::string violation;
  const auto check = [&](const Constraints& constraints, Value container, const Quantity& request,
                         const std::optional<Quantity>& limit) {
    if (!violation.empty()) return;
    const std::string constraint = FindViolatedConstraint(constraints, request, limit);
    if (constraint.empty()) return;
    violation = fmt::format("the {} of {}{} (request {}, limit {}) would violate the {}", resource,
                            container ? "container " : "the pod", container["name"].AsString(),
                            request.ToString(), limit ? limit->ToString() : "none", constraint);
  };
  bool has_limit = static_cast<bool>(pod["spec"]["resources"][kLimits][resource]);
  ForEachContainer(pod, [&](Value container, ContainerIndex) {
    const Value resources = container["resources"];
    const std::optional<Quantity> limit = FindQuantity(resources[kLimits][resource]);
    has_limit = has_limit || limit;
    check(per_container, container, Quantity::FromJsonOrZero(resources[kRequests][resource]), limit);
  });
  check(per_pod, {}, ComputePodTotal(pod, kRequests, resource),
        has_limit ? std::optional(ComputePodTotal(pod, kLimits, resource)) : std::nullopt);
  return violation;
}

// The format is "LimitRanger plugin set: cpu, memory request for container a; cpu limit for init container
// b".
AppliedDefaults::AppliedDefaults(Value pod) {
  const std::string_view text = GetAnnotations(pod)[kLimitRangerAnnotation].AsString();
  for (const std::string_view entry : SplitString(text, ';')) {
    const std::vector<std::string_view> words = SplitString(entry, ' ');
    const auto field_word = std::ranges::find_if(
        words, [](std::string_view word) { return word == "request" || word == "limit"; });
    if (field_word == words.end()) continue;
    for (std::string_view word : std::span(words.begin(), field_word)) {
      if (word.ends_with(',')) word.remove_suffix(1);
      entries_.insert({words.back(), *field_word == "limit" ? kLimits : kRequests, word});
    }
  }
}

ResourceQuota::ResourceQuota(Value object) {
  const Value spec = object["spec"];
  // The API server enforces status.hard, which the quota controller copies from spec.hard asynchronously.
  for (const std::string_view name :
       {"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}) {
    if (spec["hard"][name] || object["status"]["hard"][name]) charged_resources_.push_back(name);
  }
  for (const std::string_view name : {"pods", "count/pods"})
    allows_no_pods_ = allows_no_pods_ || FindQuantity(spec["hard"][name]) == Quantity();
  using enum Requirement::Operator;
  for (const Value scope : spec["scopes"].GetItems())
    scopes_.push_back({std::string(scope.AsString()), kExists, {}});
  for (const Value scope : spec["scopeSelector"]["matchExpressions"].GetItems()) {
    const auto op = Requirement::ParseOperator(scope["operator"].AsString()).value_or(kExists);
    scopes_.push_back({std::string(scope["scopeName"].AsString()), op, ReadStringList(scope["values"])});
  }
}

std::string_view ResourceQuota::FindChargedResource(Value pod) const {
  return !charged_resources_.empty() && MatchesScopes(pod, ComputeKubeQos(pod)) ? charged_resources_.front()
                                                                                : "";
}

std::string_view ResourceQuota::FindOmittedResource(Value pod) const {
  if (FindChargedResource(pod).empty() || HasPodLevelResources(pod)) return "";
  std::string_view omitted;
  ForEachContainer(pod, [&](Value container, ContainerIndex) {
    for (const std::string_view name : charged_resources_) {
      const Value list = container["resources"][name.starts_with(kLimits) ? kLimits : kRequests];
      if (omitted.empty() && !list[name.ends_with(kCpu) ? kCpu : kMemory]) omitted = name;
    }
  });
  return omitted;
}

bool ResourceQuota::ForbidsBestEffort(Value pod) const {
  return allows_no_pods_ && MatchesScopes(pod, KubeQos::kBestEffort) &&
         !MatchesScopes(pod, KubeQos::kBurstable);
}

bool ResourceQuota::MatchesScopes(Value pod, KubeQos qos) const {
  return std::ranges::all_of(scopes_,
                             [&](const Requirement& scope) { return MatchesQuotaScope(scope, pod, qos); });
}

}  // namespace usher
