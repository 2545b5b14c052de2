#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "base/result.h"
#include "cache/live_reads.h"
#include "cluster/store_writer.h"

namespace usher {

// Executes live reads against the API server. Equal requests that arrive during a read share the next read:
// the running one began before they arrived, and could miss a write that their callers have already seen.
class ApiReader : public LiveReader {
 public:
  ApiReader(ApiClient& client, ClusterMetrics& metrics) : client_(client), metrics_(metrics) {}

  // Thread-safe. Throws ApiError if the read fails or `deadline` passes.
  std::shared_ptr<const Store> Read(const ReadRequest& request, Deadline deadline) override;

 private:
  using ReadResult = Result<std::shared_ptr<const Store>>;
  struct ReadGroup {
    bool is_running = false;
    std::shared_ptr<std::optional<ReadResult>> next_result;  // Shared by the callers of the next read.
    size_t caller_count = 0;
  };

  ReadResult ExecuteRead(const ReadRequest& request, Deadline deadline);

  ApiClient& client_;
  ClusterMetrics& metrics_;
  std::mutex mutex_;
  std::condition_variable_any read_finished_;
  std::map<std::pair<const Store*, std::string>, ReadGroup> groups_;
};

}  // namespace usher
