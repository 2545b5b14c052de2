#pragma once

#include "model/apimachinery/api_resource.h"

namespace usher::kosmos {

inline ApiResource MakeCustomResource(const char* kind) {
  return {.group = "systemautoscaler.polimi.it",
          .version = "v1beta1",
          .plural = ApiResource::GuessPlural(kind),
          .kind = kind,
          .namespaced = true,
          .origin = ApiResource::Origin::kCustom};
}

inline ApiResource GetPodScaleResource() { return MakeCustomResource("PodScale"); }
inline ApiResource GetSlaResource() { return MakeCustomResource("ServiceLevelAgreement"); }

}  // namespace usher::kosmos
