#pragma once

#include <map>
#include <mutex>
#include <shared_mutex>

namespace usher {

// Caches metric series by `Key`, because prometheus-cpp builds and hashes a label map for each lookup.
// Thread-safe.
template <class Key, class Series>
class SeriesCache {
 public:
  // Returns the series for `key`. On a miss, calls `make` with the number of cached series, and caches the
  // key and series that it returns; that key may differ from `key`.
  template <class Make>
  Series GetOrCreate(const Key& key, const Make& make) {
    {
      const std::shared_lock lock(mutex_);
      if (const auto found = series_.find(key); found != series_.end()) return found->second;
    }
    const std::scoped_lock lock(mutex_);
    return series_.insert(make(series_.size())).first->second;
  }

 private:
  std::shared_mutex mutex_;
  std::map<Key, Series> series_;
};

}  // namespace usher
