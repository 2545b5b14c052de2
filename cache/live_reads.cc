#include "cache/live_reads.h"

#include <algorithm>

#include <fmt/core.h>

namespace usher {

const Store* LiveReads::Find(const ReadRequest& request) const {
  const auto found = std::ranges::find(completed_reads_, request, &CompletedRead::request);
  return found == completed_reads_.end() ? nullptr : found->result.get();
}

void LiveReads::ExecuteReads(const std::vector<ReadRequest>& requests, LiveReader& reader,
                             Deadline deadline) {
  if (++round_count_ > kMaxRoundCount) {
    throw std::runtime_error(fmt::format("the review needs more than {} rounds of reads", kMaxRoundCount));
  }
  for (const ReadRequest& request : requests) {
    if (Find(request) == nullptr) completed_reads_.push_back({request, reader.Read(request, deadline)});
  }
}

}  // namespace usher
