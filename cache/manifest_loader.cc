#include "cache/manifest_loader.h"

#include <algorithm>

#include <fmt/core.h>

#include "base/files.h"
#include "model/apimachinery/manifests.h"

namespace usher {

namespace fs = std::filesystem;

std::vector<fs::path> ListManifestFiles(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(path); entry != fs::end(entry); ++entry) {
    const fs::path extension = entry->path().extension();
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() &&
               (extension == ".yaml" || extension == ".yml" || extension == ".json")) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

void StoreObject(MutableValue object, std::span<Store* const> stores) {
  for (Store* store : stores) {
    const ListOptions& options = store->GetListOptions();
    if (!options.resource.MatchesObjectOrWildcard(object)) continue;
    const MutableValue metadata = object["metadata"];
    if (metadata["name"].AsString().empty())
      throw std::invalid_argument("metadata.name must be a non-empty string");
    if (!options.resource.namespaced) {
      metadata.RemoveMember("namespace");
    } else if (metadata["namespace"].AsString().empty()) {
      metadata.SetMember("namespace", "default");
    }
    if (!options.namespace_name.empty() && options.namespace_name != metadata["namespace"].AsString())
      continue;
    if (options.name.empty() || options.name == metadata["name"].AsString()) store->Put(object);
  }
}

void MarkComplete(std::span<Store* const> stores) {
  for (Store* store : stores) {
    store->Publish();
    store->SetSyncState(Store::SyncState::kComplete);
  }
}

void ForEachManifest(std::span<const std::string> paths, const std::function<void(MutableValue)>& visit) {
  for (const std::string& path : paths) {
    for (const fs::path& file : ListManifestFiles(path)) {
      Result<std::vector<Document>> objects = ParseManifests(ReadFile(file));
      if (!objects) throw std::runtime_error(fmt::format("{}: {}", file.string(), objects.error()));
      for (Document& object : *objects) {
        try {
          visit(object.GetMutableRoot());
        } catch (const std::exception& error) {
          throw std::runtime_error(fmt::format("{}: {} {}: {}", file.string(),
                                               object.GetRoot()["kind"].AsString(),
                                               ObjectId(object.GetRoot()).GetKey(), error.what()));
        }
      }
    }
  }
}

void LoadState(std::span<const std::string> paths, std::span<Store* const> stores) {
  ForEachManifest(paths, [stores](MutableValue object) { StoreObject(object, stores); });
  MarkComplete(stores);
}

}  // namespace usher
