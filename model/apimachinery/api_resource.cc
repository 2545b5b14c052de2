#include "model/apimachinery/api_resource.h"

#include <algorithm>

#include "base/text.h"

namespace usher {

std::string ApiResource::GuessPlural(std::string_view kind) {
  const std::string singular = ToLowercase(kind);
  const auto has_suffix = [&](std::initializer_list<std::string_view> suffixes) {
    return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return singular.ends_with(suffix); });
  };
  if (singular.ends_with('y') && !has_suffix({"ay", "ey", "iy", "oy", "uy"}))
    return singular.substr(0, singular.size() - 1) + "ies";
  return singular + (has_suffix({"s", "x", "ch", "sh"}) ? "es" : "s");
}

ApiResource ApiResource::GuessFromObject(Value object) {
  const std::string_view api_version = object["apiVersion"].AsString();
  return {.group = std::string(ParseGroup(api_version)),
          .version = std::string(api_version.substr(api_version.find('/') + 1)),
          .plural = GuessPlural(object["kind"].AsString()),
          .kind = std::string(object["kind"].AsString()),
          .namespaced = !object["metadata"]["namespace"].AsString().empty()};
}

}  // namespace usher
