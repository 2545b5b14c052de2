#include "model/koordinator/quota.h"

#include <algorithm>

#include "model/apimachinery/decode.h"
#include "model/kubernetes/pod.h"

namespace usher::koordinator {
namespace {

bool HasQuotaFlag(Value object, std::string_view label) {
  return GetLabels(object)[label].AsString() == "true";
}

std::vector<std::string> ParseBoundNamespaces(std::string_view json) {
  static const Schema kSchema = Schema::MakeList(Schema::MakeString());
  if (json.empty()) return {};
  const DecodeResult list = DecodeJson(json, kSchema);
  if (list.is_malformed) return {};
  std::vector<std::string> names;
  for (const Value item : list.GetValue().GetItems()) {
    if (!item.AsString().empty()) names.emplace_back(item.AsString());
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace

QuotaBinding::QuotaBinding(Value object)
    : name(object["metadata"]["name"].AsString()),
      namespace_name(object["metadata"]["namespace"].AsString()),
      is_parent(HasQuotaFlag(object, kQuotaIsParentLabel)),
      tree_id(GetLabels(object)[kQuotaTreeLabel].AsString()),
      namespaces(ParseBoundNamespaces(GetAnnotations(object)[kQuotaNamespacesAnnotation].AsString())) {}

Quota::Quota(Value object)
    : QuotaBinding(object),
      parent(name == kRootQuota ? "" : GetLabels(object)[kQuotaParentLabel].AsString()),
      skips_sum_checks(HasQuotaFlag(object, "quota.scheduling.koordinator.sh/allow-force-update") ||
                       HasQuotaFlag(object, "quota.scheduling.koordinator.sh/is-root")),
      min(object["spec"]["min"]),
      max(object["spec"]["max"]) {
  if (parent.empty() && name != kRootQuota) parent = kRootQuota;
  const Value json = GetAnnotations(object)["quota.scheduling.koordinator.sh/guaranteed"];
  if (json) guaranteed = ResourceList::Parse(json.AsString()).value_or(ResourceList());
}

}  // namespace usher::koordinator
