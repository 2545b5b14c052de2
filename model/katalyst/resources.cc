#include "model/katalyst/resources.h"

#include <stdexcept>

#include "base/text.h"
#include "json/json_writer.h"
#include "model/apimachinery/labels.h"

namespace usher::katalyst {

ApiResource MakeNamespacedResource(std::string_view area, std::string kind, std::string version) {
  return {.group = std::string(area) + ".katalyst.kubewharf.io",
          .version = std::move(version),
          .plural = ApiResource::GuessPlural(kind),
          .kind = std::move(kind),
          .namespaced = true,
          .origin = ApiResource::Origin::kCustom};
}

ApiResource MakeClusterResource(std::string_view area, std::string kind) {
  ApiResource resource = MakeNamespacedResource(area, std::move(kind));
  resource.namespaced = false;
  return resource;
}

ApiResource ParseWorkloadKind(std::string_view text) {
  const size_t slash = text.find('/');
  const std::string_view qualified_kind = text.substr(0, slash);
  const std::vector<std::string_view> parts = SplitString(qualified_kind, '.');
  const std::string plural = slash == std::string_view::npos ? ApiResource::GuessPlural(parts[0])
                                                             : std::string(text.substr(slash + 1));
  const bool has_kind = !text.empty() && text.front() >= 'A' && text.front() <= 'Z';
  const bool has_version =
      parts.size() > 2 && parts[1].size() > 1 && parts[1][0] == 'v' && IsDigit(parts[1][1]);
  if (!has_kind || !has_version || !IsDnsSubdomain(qualified_kind.substr(parts[0].size() + 1)) ||
      !IsDnsSubdomain(plural)) {
    throw std::invalid_argument(
        QuoteString(text) +
        " must be Kind.version.group, such as Deployment.v1.apps, or Kind.version.group/plural");
  }
  // The built-in workloads are in the groups apps and batch, and the group of a CRD contains a dot.
  return {.group = std::string(qualified_kind.substr(parts[0].size() + parts[1].size() + 2)),
          .version = std::string(parts[1]),
          .plural = plural,
          .kind = std::string(parts[0]),
          .namespaced = true,
          .origin = parts.size() > 3 ? ApiResource::Origin::kCustom : ApiResource::Origin::kBuiltIn};
}

}  // namespace usher::katalyst
