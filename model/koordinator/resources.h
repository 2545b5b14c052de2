#pragma once

#include "model/apimachinery/api_resource.h"

namespace usher::koordinator {

// Returns the v1alpha1 custom resource of `kind` in `group`.
inline ApiResource MakeCustomResource(const char* group, const char* kind, bool namespaced) {
  return {.group = group,
          .version = "v1alpha1",
          .plural = ApiResource::GuessPlural(kind),
          .kind = kind,
          .namespaced = namespaced,
          .origin = ApiResource::Origin::kCustom};
}

inline ApiResource GetProfileResource() {
  return MakeCustomResource("config.koordinator.sh", "ClusterColocationProfile", /*namespaced=*/false);
}
inline ApiResource GetQuotaResource() {
  return MakeCustomResource("scheduling.sigs.k8s.io", "ElasticQuota", /*namespaced=*/true);
}
inline ApiResource GetQuotaProfileResource() {
  return MakeCustomResource("quota.koordinator.sh", "ElasticQuotaProfile", /*namespaced=*/true);
}
inline ApiResource GetReservationResource() {
  return MakeCustomResource("scheduling.koordinator.sh", "Reservation", /*namespaced=*/false);
}

}  // namespace usher::koordinator
