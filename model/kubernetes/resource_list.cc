#include "model/kubernetes/resource_list.h"

#include <algorithm>

#include "json/json_writer.h"
#include "model/apimachinery/decode.h"

namespace usher {

ResourceList::ResourceList(Value map) {
  for (const Value member : map.GetMembers()) {
    if (const auto quantity = Quantity::FromJson(member)) Set(member.GetKey(), *quantity);
  }
}

std::optional<ResourceList> ResourceList::FromJsonStrict(Value map) {
  ResourceList list(map);
  return list.quantities_.size() == map.size() ? std::optional(std::move(list)) : std::nullopt;
}

std::optional<ResourceList> ResourceList::Parse(std::string_view json) {
  static const Schema kSchema = Schema::MakeMap(Schema::MakeQuantity());
  const DecodeResult decoded = DecodeJson(json, kSchema);
  return decoded.is_malformed ? std::nullopt : std::optional(ResourceList(decoded.GetValue()));
}

std::string ResourceList::ToJson() const {
  std::string json = "{";
  for (const auto& [resource, quantity] : quantities_) {
    if (json.size() > 1) json += ',';
    AppendQuoted(json, resource);
    json += ':';
    AppendQuoted(json, quantity.ToString());
  }
  return json += '}';
}

std::optional<Quantity> ResourceList::Find(std::string_view resource) const {
  const auto found = quantities_.find(resource);
  return found == quantities_.end() ? std::nullopt : std::optional(found->second);
}

bool ResourceList::IsAtLeast(const ResourceList& required) const {
  return std::ranges::all_of(required,
                             [&](const auto& entry) { return entry.second <= (*this)[entry.first]; });
}

void ResourceList::Set(std::string_view resource, const Quantity& quantity) {
  quantities_.insert_or_assign(std::string(resource), quantity);
}

ResourceList& ResourceList::operator+=(const ResourceList& other) {
  for (const auto& [resource, quantity] : other) quantities_[resource] += quantity;
  return *this;
}

void ResourceList::MergeMax(const ResourceList& other) {
  for (const auto& [resource, quantity] : other) Set(resource, std::max((*this)[resource], quantity));
}

}  // namespace usher
