#pragma once

#include <string>

#include "cache/cache_reader.h"
#include "cache/indexed_store.h"
#include "model/apimachinery/labels.h"
#include "model/kubernetes/namespace_limits.h"

namespace usher {

struct Namespace {
  explicit Namespace(Value object);
  // Returns `labels` with kubernetes.io/metadata.name set to `name`, as the API server stores them.
  static Labels AddNameLabel(Value labels, std::string_view name);

  Labels labels;
  bool is_terminating;
};
struct NamespaceStore : IndexedStore<Namespace> {
  NamespaceStore();

  // Returns the labels of the namespace `name`; only the name label if it is missing or its read is pending.
  std::shared_ptr<const Labels> GetLabels(CacheReader& reader, std::string_view name) const;
};

struct PriorityClass {
  explicit PriorityClass(Value object);

  int64_t value;
  std::string preemption_policy;
};
struct PriorityClassStore : IndexedStore<PriorityClass> {
  PriorityClassStore();
};

// Both stores are indexed by namespace.
struct LimitRangeStore : IndexedStore<LimitRange> {
  LimitRangeStore();
};
struct ResourceQuotaStore : IndexedStore<ResourceQuota> {
  ResourceQuotaStore();
};

}  // namespace usher
