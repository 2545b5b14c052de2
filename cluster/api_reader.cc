#include "cluster/api_reader.h"

#include <fmt/core.h>

#include "cluster/change_notifier.h"

namespace usher {

std::shared_ptr<const Store> ApiReader::Read(const ReadRequest& request, Deadline deadline) {
  std::unique_lock lock(mutex_);
  const auto entry = groups_.try_emplace({request.store, request.options.GetKey()}).first;
  ReadGroup& group = entry->second;
  ++group.caller_count;
  if (group.next_result == nullptr) group.next_result = std::make_shared<std::optional<ReadResult>>();
  const auto shared_result = group.next_result;
  const auto can_proceed = [&] { return shared_result->has_value() || !group.is_running; };
  if (WaitForCondition(read_finished_, lock, {}, deadline, can_proceed) && !shared_result->has_value()) {
    group.is_running = true;
    group.next_result = nullptr;
    lock.unlock();
    ReadResult own_result = ExecuteRead(request, deadline);
    lock.lock();
    *shared_result = std::move(own_result);
    group.is_running = false;
    read_finished_.notify_all();
  }
  if (--group.caller_count == 0) groups_.erase(entry);
  const ReadResult result = shared_result->value_or(Error("timed out"));
  if (result) return *result;
  throw ApiError(fmt::format("cannot read {}: {}", request.options.resource.GetFullName(), result.error()));
}

// A single object is read by a LIST with a field selector, so that one RBAC verb covers all reads.
ApiReader::ReadResult ApiReader::ExecuteRead(const ReadRequest& request, Deadline deadline) {
  try {
    metrics_.CountLiveRead(request.options.resource);
    std::shared_ptr<Store> store = request.store->CreateEmptyStore();
    StoreWriter(request.options, {store.get()}, metrics_).ListObjects(client_, {}, deadline);
    return store;
  } catch (const std::exception& error) {
    return Error(error.what());
  }
}

}  // namespace usher
