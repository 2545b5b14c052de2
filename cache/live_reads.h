#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "base/deadline.h"
#include "cache/store.h"

namespace usher {

// A read from the API server that a review requires: a GET if `options.name` is set, otherwise a LIST.
struct ReadRequest {
  bool operator==(const ReadRequest& other) const {
    return store == other.store && options.GetKey() == other.options.GetKey();
  }

  const Store* store;  // Provides the projection.
  ListOptions options;
};

class LiveReader {
 public:
  virtual ~LiveReader() = default;

  // Returns a store with the result of a read that began after this call; the store is empty for a 404.
  // Blocks, and throws if the read fails or `deadline` passes.
  virtual std::shared_ptr<const Store> Read(const ReadRequest& request, Deadline deadline) = 0;
};

// The results of the live reads for one admission request.
class LiveReads {
 public:
  static constexpr int kMaxRoundCount = 4;

  // Returns the result of `request`, or nullptr if `request` has not been executed.
  const Store* Find(const ReadRequest& request) const;
  // Executes `requests` as one round. Throws if a read fails, or after kMaxRoundCount rounds.
  void ExecuteReads(const std::vector<ReadRequest>& requests, LiveReader& reader, Deadline deadline);

 private:
  struct CompletedRead {
    ReadRequest request;
    std::shared_ptr<const Store> result;
  };

  std::vector<CompletedRead> completed_reads_;
  int round_count_ = 0;
};

}  // namespace usher
