#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cache/pending_write.h"
#include "cluster/api_client.h"

namespace usher {

// The pending writes of one conflict domain, shared by all replicas in an annotation of a Lease. Not
// thread-safe.
class WriteLog {
 public:
  struct Contents {
    std::vector<std::shared_ptr<const PendingWrite>> writes;
    // By ApiResource::GetFullName: a store at this resourceVersion shows every write that was removed from
    // `writes`.
    std::map<std::string, int64_t> min_resource_versions;
  };

  WriteLog(ApiClient& client, std::string namespace_name, const ConflictDomain& domain)
      : client_(client), namespace_name_(std::move(namespace_name)), name_(GetWriteLogName(domain)) {}

  // Returns the contents as of the last Read or successful TryWrite.
  const Contents& GetContents() const { return contents_; }

  // Reads the Lease, and returns whether it has changed. A missing or malformed log is empty. Throws
  // ApiError.
  bool Read(Deadline deadline, const std::stop_token& stop);
  // Stores `contents`. Returns false if another replica has written since the last Read. Throws ApiError.
  bool TryWrite(Contents contents, Deadline deadline, const std::stop_token& stop);

  // Returns the number of bytes that `write` takes in the log.
  static size_t GetEncodedSize(const PendingWrite& write);

 private:
  ApiClient& client_;
  const std::string namespace_name_;
  const std::string name_;
  std::string resource_version_;  // Empty if the Lease does not exist.
  Contents contents_;
};

}  // namespace usher
