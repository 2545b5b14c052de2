#pragma once

#include <functional>
#include <string>

#include "admission/pipeline.h"
#include "cluster/api_client.h"

namespace usher {

struct ScanTarget {
  ApiResource resource;
  std::string namespace_name;  // Empty for all namespaces.
};

// Returns the served resources, other than pods and workloads, whose creation a webhook of `pipeline`
// matches. If `namespace_name` is not empty, returns only targets in that namespace. Throws if discovery
// fails.
std::vector<ScanTarget> DiscoverNonWorkloadTargets(ApiClient& client, const Pipeline& pipeline,
                                                   const std::string& namespace_name);

// Called after each page. `remaining_count` is empty if the API server does not report it.
using ProgressCallback = std::function<void(int64_t visited_count, std::optional<int64_t> remaining_count)>;

// Lists `target` one page at a time and calls `visit` for each object, with kind and apiVersion set. A
// resource that is not served has no objects. Throws ApiError.
void ForEachListedObject(ApiClient& client, const ScanTarget& target,
                         const std::function<void(MutableValue)>& visit,
                         const ProgressCallback& on_progress = {});

}  // namespace usher
