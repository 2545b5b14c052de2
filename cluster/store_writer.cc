#include "cluster/store_writer.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "cluster/url.h"
#include "json/list_splitter.h"

namespace usher {

constexpr int kListPageSize = 500;
constexpr std::chrono::seconds kListPageTimeout(60);

ApiRequest StoreWriter::BuildRequest(std::string_view query, std::string_view metadata_kind) const {
  ApiRequest request{.target =
                         BuildApiPath(GetResource(), options_.namespace_name).append("?").append(query)};
  std::string selector = "metadata.name=";
  for (const char c : options_.name) {
    if (c == '\\' || c == ',' || c == '=') selector += '\\';  // Field selector syntax.
    selector += c;
  }
  if (!options_.name.empty()) request.target += "&fieldSelector=" + EncodeUrlComponent(selector);
  if (!options_.label_selector.empty())
    request.target += "&labelSelector=" + EncodeUrlComponent(options_.label_selector);
  if (options_.metadata_only)
    request.accept = fmt::format("application/json;as={};g=meta.k8s.io;v=v1", metadata_kind);
  return request;
}

std::optional<std::string> StoreWriter::ListObjects(ApiClient& client, const std::stop_token& stop,
                                                    Deadline deadline) {
  for (Store* store : stores_) store->BeginList();
  const int limit = options_.first_only ? 1 : kListPageSize;
  std::string continue_token;
  while (true) {
    const std::string query = fmt::format("limit={}&continue={}", limit, EncodeUrlComponent(continue_token));
    ApiRequest request = BuildRequest(query, "PartialObjectMetadataList");
    request.deadline = std::min(deadline, MakeDeadline(kListPageTimeout));
    request.stop_token = stop;
    ListSplitter splitter([this](Value item) { PutObject(item); });
    request.on_body_chunk = [&splitter](std::string_view chunk) {
      splitter.ParseChunk(chunk);
      return true;
    };
    const ApiResponse response = client.SendRequest(request);
    if (response.status == 404) {
      ClearStores();
      return std::nullopt;
    }
    // A 410 throws too: the continue token in its body would give an inconsistent list.
    if (!response.IsSuccess()) throw ApiError(response.DescribeStatus());
    const Document envelope = splitter.ParseEnvelope();
    const Value page = envelope.GetRoot();
    if (!page["items"].Exists()) throw ApiError("the LIST response has no items field");
    continue_token = page["metadata"]["continue"].AsString();
    if (!continue_token.empty() && (!options_.first_only || page["items"].empty())) continue;
    EndList(page["metadata"]["resourceVersion"].AsString());
    return std::string(page["metadata"]["resourceVersion"].AsString());
  }
}

void StoreWriter::ClearStores() {
  for (Store* store : stores_) store->BeginList();
  EndList();
}

void StoreWriter::PutObject(Value object) {
  for (Store* store : stores_) {
    try {
      store->Put(object);
    } catch (const std::exception& error) {
      metrics_.CountUnreadableObject(options_.resource);
      spdlog::warn("skipping {} {}: {}", options_.resource.kind, ObjectId(object).GetKey(), error.what());
    }
  }
}

void StoreWriter::EndList(std::string_view resource_version) {
  for (Store* store : stores_) {
    store->EndList();
    if (!resource_version.empty()) store->SetResourceVersion(resource_version);
    store->Publish();
    store->SetSyncState(Store::SyncState::kWatched);
  }
}

}  // namespace usher
