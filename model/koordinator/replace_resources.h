#pragma once

#include <string_view>

#include "json/document.h"

namespace usher::koordinator {

// The value is "FROM:TO,FROM:TO". An empty TO removes the resource.
inline constexpr std::string_view kReplaceResourcesAnnotation = "pod.koordinator.sh/replace-resources";

// Returns a copy of `pod` whose container requests and overhead are renamed by kReplaceResourcesAnnotation,
// as koord-scheduler's ReplaceResourcesTransformer does. A resource is kept if its list already has the new
// name.
Document ReplaceRequestedResources(Value pod);

}  // namespace usher::koordinator
