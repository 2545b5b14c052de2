#include "controllers/writes/write_log.h"

#include <fmt/core.h>

#include "base/text.h"
#include "cluster/url.h"
#include "json/json_writer.h"
#include "model/kubernetes/resources.h"

namespace usher {
namespace {

constexpr std::string_view kWriteLogAnnotation = "usher.internal/pending-writes";

std::string EncodeWrite(const PendingWrite& write) {
  return fmt::format(
      R"({{"group":{},"version":{},"resource":{},"namespace":{},"name":{},"uid":{},"oldVersion":{},)"
      R"("expires":{},"oversized":{},"object":{}}})",
      QuoteString(write.resource.group), QuoteString(write.resource.version),
      QuoteString(write.resource.plural), QuoteString(write.id.GetNamespace()),
      QuoteString(write.id.GetName()), QuoteString(write.uid), write.old_resource_version,
      write.expiry_unix_ms, write.is_oversized, write.object.GetRoot().ToJson());
}

std::shared_ptr<const PendingWrite> DecodeWrite(Value entry) {
  const auto get_string = [entry](std::string_view field) { return std::string(entry[field].AsString()); };
  return std::make_shared<const PendingWrite>(
      PendingWrite{.resource = {.group = get_string("group"),
                                .version = get_string("version"),
                                .plural = get_string("resource"),
                                .namespaced = !get_string("namespace").empty()},
                   .id = ObjectId(entry["namespace"].AsString(), entry["name"].AsString()),
                   .uid = get_string("uid"),
                   .old_resource_version = entry["oldVersion"].AsInteger().value_or(0),
                   .object = Document(entry["object"]),
                   .is_oversized = entry["oversized"].AsBool().value_or(false),
                   .expiry_unix_ms = entry["expires"].AsInteger().value_or(0)});
}

std::string EncodeContents(const WriteLog::Contents& contents) {
  std::vector<std::string> writes;
  writes.reserve(contents.writes.size());
  for (const auto& write : contents.writes) writes.push_back(EncodeWrite(*write));
  Document versions(Literal::MakeObject());
  for (const auto& [name, version] : contents.min_resource_versions)
    versions.GetMutableRoot().AddMember(name, version);
  return fmt::format(R"({{"minResourceVersions":{},"writes":[{}]}})", versions.GetRoot().ToJson(),
                     JoinStrings(writes, ","));
}

WriteLog::Contents DecodeContents(std::string_view json) {
  WriteLog::Contents contents;
  const Result<Document> log = Document::Parse(json);
  if (!log) return contents;
  for (const Value entry : log->GetRoot()["writes"].GetItems()) contents.writes.push_back(DecodeWrite(entry));
  for (const Value version : log->GetRoot()["minResourceVersions"].GetMembers())
    contents.min_resource_versions.emplace(version.GetKey(), version.AsInteger().value_or(0));
  return contents;
}

}  // namespace

size_t WriteLog::GetEncodedSize(const PendingWrite& write) { return EncodeWrite(write).size() + 1; }

bool WriteLog::Read(Deadline deadline, const std::stop_token& stop) {
  const ApiResponse response =
      client_.SendRequest({.target = BuildApiPath(GetLeaseResource(), namespace_name_, name_),
                           .deadline = deadline,
                           .stop_token = stop});
  if (!response.IsSuccess() && response.status != 404)
    throw ApiError(fmt::format("cannot read Lease {}: {}", name_, response.DescribeStatus()));
  const Document lease = ValueOrThrow(Document::Parse(response.IsSuccess() ? response.body : "{}"));
  const Value metadata = lease.GetRoot()["metadata"];
  if (std::exchange(resource_version_, metadata["resourceVersion"].AsString()) == resource_version_)
    return false;
  contents_ = DecodeContents(metadata["annotations"][kWriteLogAnnotation].AsString());
  return true;
}

bool WriteLog::TryWrite(Contents contents, Deadline deadline, const std::stop_token& stop) {
  const bool exists = !resource_version_.empty();
  const ApiResponse response = client_.SendRequest(
      {.method = exists ? "PUT" : "POST",
       .target = BuildApiPath(GetLeaseResource(), namespace_name_, exists ? name_ : ""),
       .body = fmt::format(R"({{"metadata":{{"name":{},"resourceVersion":{},"annotations":{{"{}":{}}}}}}})",
                           QuoteString(name_), QuoteString(resource_version_), kWriteLogAnnotation,
                           QuoteString(EncodeContents(contents))),
       .deadline = deadline,
       .stop_token = stop});
  if (response.status == 409) return false;
  if (!response.IsSuccess())
    throw ApiError(fmt::format("cannot write Lease {}: {}", name_, response.DescribeStatus()));
  resource_version_ =
      ValueOrThrow(Document::Parse(response.body)).GetRoot()["metadata"]["resourceVersion"].AsString();
  contents_ = std::move(contents);
  return true;
}

}  // namespace usher
