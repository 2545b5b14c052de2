#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "json/document.h"

namespace usher::test {

using nlohmann::json;

// Conversions of one document. Each throws if its input is invalid.
json ParseYamlAsJson(std::string_view text);
Document ToDocument(const json& value);
json ToJson(Value value);

// Returns the objects in `path`, which is a manifest file or a directory of them.
std::vector<json> ReadManifests(const std::filesystem::path& path);

// Returns one message per field of `expected` that differs in `actual`; other fields of `actual` are ignored.
// In `expected`, null means absent. Arrays are compared by index.
std::vector<std::string> FindMismatches(const json& expected, const json& actual);

// Returns one message per field that differs between `before` and `after` and is missing from `expected`.
std::vector<std::string> FindUnlistedChanges(const json& expected, const json& before, const json& after);

// Returns the RFC 7386 merge patch that turns `before` into `after`.
json CreateMergePatch(const json& before, const json& after);

}  // namespace usher::test
