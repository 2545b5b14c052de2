#pragma once

#include <string_view>

#include "model/kubernetes/pod.h"

namespace usher::koordinator {

// Annotates a translated pod with its Tier::name. Also a label, for the late webhook's objectSelector.
inline constexpr std::string_view kTranslatedKey = "usher.internal/translated";

inline Value GetTranslatedTier(Value pod) { return GetAnnotations(pod)[kTranslatedKey]; }

inline void MarkTranslated(MutableValue pod, std::string_view tier) {
  SetAnnotation(pod, kTranslatedKey, tier);
  SetLabel(pod, kTranslatedKey, tier);
}

inline void UnmarkTranslated(MutableValue pod) {
  RemoveAnnotation(pod, kTranslatedKey);
  pod["metadata"]["labels"].RemoveMember(kTranslatedKey);
}

}  // namespace usher::koordinator
