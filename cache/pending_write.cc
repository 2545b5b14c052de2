#include "cache/pending_write.h"

#include "base/text.h"

namespace usher {
namespace {

constexpr size_t kMaxPendingObjectBytes = size_t{16} << 10;

Document CopyDomainFields(const ConflictDomain& domain, Value object) {
  if (!object) return Document();
  Document document(Literal::MakeObject());
  const MutableValue copy = document.GetMutableRoot();
  const Value metadata = object["metadata"];
  for (const std::string_view field : {"name", "namespace", "creationTimestamp", "deletionTimestamp"}) {
    if (metadata[field]) copy.EnsureObject("metadata").AddMember(field, metadata[field]);
  }
  for (const std::string_view field : {"labels", "annotations"}) {
    for (const Value entry : metadata[field].GetMembers()) {
      if (!domain.metadata_key_prefix.empty() && entry.GetKey().starts_with(domain.metadata_key_prefix))
        copy.EnsureObject("metadata").EnsureObject(field).AddMember(entry.GetKey(), entry);
    }
  }
  for (const std::string_view field : domain.spec_fields) {
    if (const Value value = object["spec"][field]) copy.EnsureObject("spec").AddMember(field, value);
  }
  // Constructed from a Literal, so that it shares nothing with the request.
  return Document(document.GetRoot());
}

}  // namespace

std::shared_ptr<PendingWrite> PendingWrite::FromChange(const ConflictDomain& domain,
                                                       const ApiResource& resource, Value old_object,
                                                       Value object) {
  Document fields = CopyDomainFields(domain, object);
  if (fields.GetRoot() == CopyDomainFields(domain, old_object).GetRoot()) return nullptr;
  const Value subject = old_object ? old_object : object;
  const bool is_oversized = fields.GetRoot().ToJson().size() > kMaxPendingObjectBytes;
  return std::make_shared<PendingWrite>(PendingWrite{
      .resource = resource,
      .id = ObjectId(subject),
      .uid = std::string(subject["metadata"]["uid"].AsString()),
      .old_resource_version =
          old_object ? ParseInt64(old_object["metadata"]["resourceVersion"].AsString()).value_or(1) : 0,
      .object = is_oversized ? Document() : std::move(fields),
      .is_oversized = is_oversized});
}

}  // namespace usher
