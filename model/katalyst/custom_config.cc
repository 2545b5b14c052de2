#include "model/katalyst/custom_config.h"

#include "base/duration.h"
#include "model/apimachinery/metadata.h"

namespace usher::katalyst {

CustomConfig::CustomConfig(Value object) : being_deleted(IsBeingDeleted(object)) {
  const Value target = object["spec"]["targetType"];
  target_type = {std::string(target["group"].AsString()), std::string(target["version"].AsString()),
                 std::string(target["resource"].AsString())};
  for (const Value entry : object["spec"]["nodeLabelSelectorAllowedKeyList"].GetItems()) {
    std::set<std::string>& keys = allowed_keys[entry["priority"].AsInteger().value_or(0)];
    for (const Value key : entry["keyList"].GetItems()) keys.emplace(key.AsString());
  }
}

const std::set<std::string>* CustomConfig::FindAllowedKeys(int64_t priority) const {
  const auto found = allowed_keys.find(priority);
  return found == allowed_keys.end() ? nullptr : &found->second;
}

ConfigTarget::ConfigTarget(Value object)
    : selector(object["spec"]["nodeLabelSelector"].AsString()),
      priority(object["spec"]["priority"].AsInteger().value_or(0)),
      being_deleted(IsBeingDeleted(object)) {
  if (const auto parsed = Selector::Parse(selector); parsed && !selector.empty()) nodes.emplace(*parsed);
  const Value ephemeral = object["spec"]["ephemeralSelector"];
  for (const Value name : ephemeral["nodeNames"].GetItems()) node_names.emplace_back(name.AsString());
  if (const Value duration = ephemeral["lastDuration"]) {
    lifetime = ParseDuration(duration.AsString()).value_or(std::chrono::nanoseconds(0));
    creation_time = ParseTimestamp(object["metadata"]["creationTimestamp"].AsString());
  }
}

bool ConfigTarget::HasExpired(std::chrono::system_clock::time_point now) const {
  if (!lifetime) return false;
  // An object read from a file has no creation time, and is treated as just created.
  if (!creation_time) return lifetime->count() <= 0;
  using std::chrono::microseconds;
  return *creation_time + std::chrono::ceil<microseconds>(*lifetime) <= std::chrono::floor<microseconds>(now);
}

}  // namespace usher::katalyst
