#pragma once

#include "cache/indexed_store.h"
#include "model/koordinator/quota_usage.h"
#include "model/koordinator/resources.h"

namespace usher::koordinator {

// The limits and usage of ElasticQuotas, indexed by name.
struct QuotaUsageStore : IndexedStore<QuotaUsage> {
  QuotaUsageStore()
      : IndexedStore({.resource = GetQuotaResource()},
                     [](const CachedObject<QuotaUsage>& quota) { return quota.id.GetName(); }) {}
};

}  // namespace usher::koordinator
