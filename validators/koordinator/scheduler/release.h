#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "model/apimachinery/schema.h"

namespace usher::koordinator::scheduler {

// A configuration is validated against the newest Koordinator release that accepts its API version.
enum class Release { k1Dot4, k1Dot7, k1Dot8 };
using enum Release;

inline constexpr std::string_view kStableVersion = "kubescheduler.config.k8s.io/v1";

// A struct field that exists from `first_release` to `last_release`, inclusive.
struct VersionedField {
  std::string_view name;
  Schema schema;
  Release first_release = k1Dot4;
  Release last_release = k1Dot8;
};

// Returns the schema of a struct with the `fields` that exist in `release`.
inline Schema MakeVersionedStruct(Release release, const std::vector<VersionedField>& fields) {
  std::vector<Schema::Field> existing;
  for (const auto& [name, schema, first_release, last_release] : fields) {
    if (first_release <= release && release <= last_release) existing.push_back({name, schema});
  }
  return Schema::MakeStruct(std::move(existing));
}

// Returns MakeSchema(release), which is built only once. Thread-safe.
template <Schema (*MakeSchema)(Release)>
const Schema& GetCachedSchema(Release release) {
  static const Schema kSchemas[] = {MakeSchema(k1Dot4), MakeSchema(k1Dot7), MakeSchema(k1Dot8)};
  return kSchemas[std::to_underlying(release)];
}

// Returns the schema of the args of `plugin` in `release`, or nullptr if usher does not validate them.
const Schema* FindArgsSchema(std::string_view plugin, Release release);

// Returns the names of the plugins that are built into any release of koord-scheduler.
std::span<const std::string_view> GetBuiltInPlugins();

}  // namespace usher::koordinator::scheduler
