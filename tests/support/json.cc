#include "tests/support/json.h"

#include <set>

#include "base/files.h"
#include "cache/manifest_loader.h"
#include "json/yaml.h"
#include "model/apimachinery/manifests.h"

namespace usher::test {
namespace {

void CollectMismatches(const json& expected, const json& actual, const std::string& path,
                       std::vector<std::string>& messages) {
  if (expected.is_object() && (actual.is_object() || actual.is_null())) {
    for (const auto& [key, value] : expected.items()) {
      CollectMismatches(value, actual.contains(key) ? actual[key] : json(), (path + "/").append(key),
                        messages);
    }
  } else if (expected.is_array() && actual.is_array() && expected.size() == actual.size()) {
    for (size_t i = 0; i < expected.size(); ++i)
      CollectMismatches(expected[i], actual[i], path + "/" + std::to_string(i), messages);
  } else if (expected != actual) {
    messages.push_back(path + ": expected " + expected.dump() + ", got " + actual.dump());
  }
}

// Returns the member `key` or the item `index` of `value`, or nullptr if there is none.
const json* FindChild(const json* value, const std::string& key) {
  return value != nullptr && value->contains(key) ? &value->at(key) : nullptr;
}
const json* FindChild(const json* value, size_t index) {
  return value != nullptr && value->is_array() && index < value->size() ? &value->at(index) : nullptr;
}

// Implements FindUnlistedChanges for the field at `path`. nullptr means that the field is absent.
void CollectUnlistedChanges(const json* expected, const json* before, const json* after,
                            const std::string& path, std::vector<std::string>& messages) {
  if (before == nullptr ? after == nullptr : after != nullptr && *before == *after) return;
  const auto visit = [&](const auto& child, const std::string& name) {
    CollectUnlistedChanges(FindChild(expected, child), FindChild(before, child), FindChild(after, child),
                           path + "/" + name, messages);
  };
  const auto format = [](const json* value) { return value == nullptr ? "absent" : value->dump(); };
  const auto is_object = [](const json* value) { return value != nullptr && value->is_object(); };
  if (is_object(expected) || (expected == nullptr && is_object(before) && is_object(after))) {
    std::set<std::string> keys;
    for (const json* object : {before, after}) {
      if (!is_object(object)) continue;
      for (const auto& member : object->items()) keys.insert(member.key());
    }
    for (const std::string& key : keys) visit(key, key);
  } else if (expected == nullptr) {
    messages.push_back(path + ": unlisted change from " + format(before) + " to " + format(after));
  } else if (expected->is_array()) {
    for (size_t i = 0; i < expected->size(); ++i) visit(i, std::to_string(i));
  }
}

}  // namespace

json ParseYamlAsJson(std::string_view text) { return ToJson(ValueOrThrow(ParseYaml(text)).at(0).GetRoot()); }

Document ToDocument(const json& value) { return ValueOrThrow(Document::Parse(value.dump())); }

json ToJson(Value value) { return json::parse(value.ToJson()); }

std::vector<json> ReadManifests(const std::filesystem::path& path) {
  std::vector<json> objects;
  for (const std::filesystem::path& file : ListManifestFiles(path)) {
    for (const Document& object : ValueOrThrow(ParseManifests(ReadFile(file))))
      objects.push_back(ToJson(object.GetRoot()));
  }
  return objects;
}

std::vector<std::string> FindMismatches(const json& expected, const json& actual) {
  std::vector<std::string> messages;
  CollectMismatches(expected, actual, "", messages);
  return messages;
}

std::vector<std::string> FindUnlistedChanges(const json& expected, const json& before, const json& after) {
  std::vector<std::string> messages;
  CollectUnlistedChanges(expected.is_null() ? nullptr : &expected, &before, &after, "", messages);
  return messages;
}

json CreateMergePatch(const json& before, const json& after) {
  if (!before.is_object() || !after.is_object()) return after;
  json patch = json::object();
  for (const auto& [key, value] : before.items()) {
    if (!after.contains(key)) patch[key] = nullptr;
  }
  for (const auto& [key, value] : after.items()) {
    const json old_value = before.value(key, json());
    if (old_value != value) patch[key] = CreateMergePatch(old_value, value);
  }
  return patch;
}

}  // namespace usher::test
