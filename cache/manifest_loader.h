#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cache/store.h"

namespace usher {

// Returns `path` if it is a file, or else the sorted .yaml, .yml and .json files below it, except hidden
// ones.
std::vector<std::filesystem::path> ListManifestFiles(const std::filesystem::path& path);

// Puts `object` in each of `stores` that selects it. A namespaced object without a namespace is put in
// `default`. Throws if a store cannot decode `object`.
void StoreObject(MutableValue object, std::span<Store* const> stores);
// Publishes `stores`, and marks them as containing every object.
void MarkComplete(std::span<Store* const> stores);

// Calls `visit` for each object in the manifests under `paths`. An exception names the file and the cause.
void ForEachManifest(std::span<const std::string> paths, const std::function<void(MutableValue)>& visit);
// Fills `stores` from the manifests under `paths`, and marks them complete. Throws like ForEachManifest.
void LoadState(std::span<const std::string> paths, std::span<Store* const> stores);

}  // namespace usher
